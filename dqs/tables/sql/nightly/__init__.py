"""Keeping a table up to date from night to night: merging by key, and reading only what is new.

delivery.py is the way in for writing, and increment.py for reading. merging.py has the statements
of a merge. A stamp is a cell of the column that tells which rows are new (stamps.py), and the mark
says how far the last run got (marks.py). new_rows.py passes on the rows that are beyond it.
"""
