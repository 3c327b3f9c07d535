"""A project's links to the records of a second project: keeping, deciding and writing them out.

This is built on `duplicates`, whose log, filters and undo it shares. Links need no clusters, since
a record has one partner at most. A link keeps its own copy of the second project's data, so it
stays whole when that project changes. It is deleted with either of the two (`shelf.py`).

In a decision, the records of the other table are numbered after the project's own.
"""
