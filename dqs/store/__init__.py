"""The database that keeps drafts, published versions, review queues and the record of runs.

`schema` describes the tables, `connection` opens them, and `catalog` finds a knowledge base in
them. `drafts/` reads and edits a draft row by row. `formats/` writes a whole knowledge base as a
version's snapshot or as a folder of files.
"""
