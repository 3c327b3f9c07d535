"""Turning levels of agreement into the chance that two records are the same.

The method is that of Fellegi and Sunter, "A theory for record linkage" (1969). Evidence is counted
in bits: each bit doubles the odds of a match. `scoring` applies fixed weights to a batch of pairs,
and `fitting` learns the weights from the table.
"""
