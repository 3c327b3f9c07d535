"""The database that keeps knowledge bases, users, projects and the record of runs.

`schema` describes the tables, `connection` opens them, and `catalog` finds a knowledge base in
them. `drafts/` reads and edits a draft row by row, `history/` keeps each edit, and `versions`
freezes a draft. `formats/` writes a whole knowledge base as a snapshot, a folder or a zip file.
`accounts/`, `pairs`, `projects` and `runs` each have the rows of that name.
"""
