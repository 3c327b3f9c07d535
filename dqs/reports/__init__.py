"""Presenting what jobs return: as an HTML report, and as data for JSON."""
