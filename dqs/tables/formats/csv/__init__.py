"""Reading and writing CSV, TSV and other delimited text."""
