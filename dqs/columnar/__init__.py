"""Columns of cells in Arrow: their text, their names and their totals."""
