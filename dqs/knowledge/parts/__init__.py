"""The parts of a knowledge base, each described once for the snapshot, the folder and the diff.

Start at `table.py`, which lists the parts and says how to add one.
"""
