"""Keeping a table up to date from night to night: merging by key, and reading only what is new.

delivery.py is the way in for writing, and increment.py for reading. merging.py has the statements
of a merge. A stamp is a cell of the column that tells which rows are new (stamps.py), and the mark
says how far the last run got (marks.py). new_rows.py passes on the rows that are beyond it.

A row can also arrive with a stamp before the mark. late_rows.py notices that by a count of the
older rows (census.py), and finds the row by looking in the destination (delivered.py).
"""
