"""The history of a draft: who changed what, and when.

Each write to a draft is reported to its journal (`drafts/journal.py`). When the edit ends,
`recording` checks the journal against what the author had seen (`clashes`), and stores it as one
entry (`entries`, `pieces`). `listing` pages through the entries, `sums` adds up the unpublished
ones, and `applying` carries out deltas, which is how an entry is taken back.
"""
