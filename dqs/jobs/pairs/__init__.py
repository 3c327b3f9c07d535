"""A steward's decisions on pairs of records: making them, and bringing them to a match.

A decision names two keys of a *tracked table*. A key means nothing in another table, so a run
obeys decisions only on a table that it recognises by its records (see `fingerprints`).
"""
