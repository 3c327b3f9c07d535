"""Guessing which stored value a misspelt cell means, and how likely that is to be right.

`candidates` finds the values to compare, with the indexes `near` and `far`. `spelling` and
`wording` each describe one way in which a candidate could have become the cell, with help from
`language` and `crowding`. `model` weighs those accounts against each other, and against the cell
being a real value that the domain lacks. `vetoes` and `rivals` say when a guess may only be
suggested.
"""
