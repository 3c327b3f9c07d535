"""Turning a table into distinct records of integer codes, on which every later step works."""
