"""From a value to its verdict, and from a batch to its result."""
