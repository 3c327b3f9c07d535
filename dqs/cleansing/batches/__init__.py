"""Judging whole columns in Arrow, each distinct value once."""
