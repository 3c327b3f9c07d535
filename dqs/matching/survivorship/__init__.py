"""Choosing what survives of each cluster: one of its records, and the cells of a golden record.

rules.py     reads the rules that a user writes
members.py   puts the members of each cluster in the order of a rule
parts.py     finds the columns that belong together, such as a street and its postal code
golden.py    says from which member each cell of a golden record comes
"""
