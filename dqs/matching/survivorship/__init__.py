"""Choosing what survives of each cluster: one of its records, and the cells of a golden record.

rules.py     reads the rules that a user writes
merits.py    reads the dates and the sources by which some rules go
members.py   puts the records of each cluster in the order of a rule
parts.py     finds the columns that belong together, such as a street and its postal code
golden.py    says from which record each cell of a golden record comes
"""
