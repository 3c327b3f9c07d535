"""Grading how closely two records agree in each field. There is a comparer for each role."""
