"""A project's result: keeping it, looking through it, deciding on it, and writing it out.

A cleanse leaves its verdicts in files that never change (`keeping.py`, `files.py`). A steward's
decisions go into a log beside them (`log.py`), which outlives any one cleanse. An open result
(`opened.py`) plays that log over the verdicts, and the other jobs here read it or add to it.

A *record* is known by its position in the table, from 0. A *value* is all the cells of one column
that have the same source text, the same verdict and the same decision.
"""
