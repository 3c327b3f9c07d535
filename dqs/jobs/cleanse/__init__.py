"""The jobs that cleanse, and the one that explains a verdict.

A `CleanseJob` (description.py) says what to do, and the one loop in runner.py feeds its results
to sinks. tables.py, frames.py and dictionaries.py each bring one kind of source and its sinks.
"""
