"""The type `date`."""
