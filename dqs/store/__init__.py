"""Drafts and published versions in a database, and the folder format."""
