"""Reading a list of values to import, which unlike a table may have no header and ragged rows."""
