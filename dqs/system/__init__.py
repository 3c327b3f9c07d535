"""Databases, URLs, folders and processes, as several parts of dqs need them."""
