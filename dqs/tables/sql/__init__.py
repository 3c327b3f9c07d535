"""Database tables and queries as sources and destinations.

reader.py and writer.py are the ways in. database.py lists what they ask of a database, and each
kind of database has a subclass in a file of its own, which connecting.py chooses by the URL.

A write takes these steps: target.py inspects the table, overlap.py makes sure that it is not the
source, outgoing.py matches the result to the columns, and fit.py checks every cell.
"""
