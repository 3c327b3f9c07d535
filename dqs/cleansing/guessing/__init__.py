"""Guessing which stored value a misspelt cell means, and how likely that is to be right.

Start at `guesser`, which takes each cell through three steps:

1. `comparisons` sets the cell beside the few stored values that `candidates` finds for it.
2. Each kind of evidence in `evidence/` proposes how a candidate could have become the cell, such
   as by misspelling. It measures the features of these hypotheses, and may veto one: give a
   reason why the guess may be suggested but never applied.
3. `model` weighs the features, and gives each candidate its chance of being right.

The other modules know about words. `slips` serves composite domains and not the guesser.
"""
