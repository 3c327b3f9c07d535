"""The pairs that are left to a person, however well they score.

Weights that are learned without labels can be wrong. These rules keep the costliest mistakes from
becoming merges. rules.py says which of them apply to a table.
"""
