"""Database tables and queries as sources and destinations."""
