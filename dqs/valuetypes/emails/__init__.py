"""The type `email`."""
