"""The tables that a match writes: the result, the golden records and the pairs."""
