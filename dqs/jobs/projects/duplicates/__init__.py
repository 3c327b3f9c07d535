"""A project's duplicates: keeping a match, looking through it, deciding on it, and writing it out.

A match leaves its clusters and pairs in files that never change (`keeping.py`, `files.py`). A
steward's decisions go into a log beside them (`log.py`), which outlives any one match. An open
match (`opened.py`) works the decisions into the clusters that they touch (`grouping.py`), and the
other jobs here read it or add to it.

A *record* is known by its position in the table, from 0, and a *pair* by its position among the
kept pairs. A *cluster* is known by one of its records, its leader.
"""
