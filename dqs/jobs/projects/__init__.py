"""Projects: uploaded files, with what a steward chose for them and the work that is done on them.

`records.py` says what a project is, and `shelf.py` keeps them. A file arrives by `receiving.py`,
and `preview.py` shows how it is read. Whatever reads the whole file is in `work/`.
"""
