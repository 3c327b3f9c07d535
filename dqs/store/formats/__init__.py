"""A whole knowledge base outside the tables of a draft: as a snapshot, or as a folder."""
