"""The type `phone`."""
