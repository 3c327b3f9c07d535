"""Judging one value against one domain."""
