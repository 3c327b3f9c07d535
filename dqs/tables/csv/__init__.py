"""CSV, TSV and other delimited text, in and out."""
