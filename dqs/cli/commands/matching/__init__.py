"""The commands that find duplicates, and keep the set-ups and decisions for that."""
