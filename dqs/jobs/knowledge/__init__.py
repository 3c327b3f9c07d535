"""Jobs that create, edit and read knowledge bases, with a module for each of their parts."""
