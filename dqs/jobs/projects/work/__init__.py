"""Background work on projects: whatever reads a whole file.

`queue.py` keeps the order, `runner.py` does one piece at a time, and `process.py` gives it a
process of its own, so that it cannot slow the service down. To add a kind, see `kinds.py`.
"""
