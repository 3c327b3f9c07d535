"""Guessing which stored value a misspelt cell means, and how likely that is to be right.

Start at `guesser`, which takes each cell through three steps:

1. `candidates` finds the few stored values that are worth comparing with the cell.
2. Each kind of evidence in `evidence/` describes one way in which a candidate could have become
   the cell, such as by misspelling. A description is a set of features, and may carry a veto: a
   reason why the guess may be suggested but never applied.
3. `model` weighs the features, and gives each candidate its chance of being right.

The other modules know about words. `slips` serves composite domains and not the guesser.
"""
