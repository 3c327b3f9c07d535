"""Working out what each column holds, and which columns of two tables hold the same thing."""
