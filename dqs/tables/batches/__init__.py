"""Making batches from a reader's rows, and keeping batches until a writer knows their types."""
