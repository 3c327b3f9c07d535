"""Batches in and out of files and databases."""
