"""The commands that edit and show knowledge bases."""
