"""Jobs that read and edit knowledge bases."""
