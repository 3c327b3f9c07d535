"""The job that matches records: it finds duplicates in one table, or links two tables.

A `MatchJob` (description.py) says what to do. It is done in these steps:

    records.py        reads a table into memory, with the key of each record
    comparison.py     chooses the columns to compare, and cleanses those that are mapped
    runner.py         calls the engine
    clusters/         gives the clusters their ids and their survivors
    outputs/          lays out the result, the golden records and the pairs
    summary.py        counts what was found

tables.py takes these steps for files and databases, and frames.py for DataFrames.
"""
