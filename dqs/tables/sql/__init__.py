"""Database tables and queries as sources and destinations.

reader.py and writer.py are the ways in. database.py and statements.py list what they ask of a
database. Each kind has a subclass in vendors/, which connecting.py chooses by the URL.

A write takes these steps: target.py inspects the table, overlap.py makes sure that it is not the
source, outgoing.py matches the result to the columns, and fit.py checks every cell.
rights.py asks in advance whether the database would allow it.

nightly/ merges into a table and in_place/ corrects one. Both join it to rows from staging.py.
"""
