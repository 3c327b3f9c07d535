"""Comparing texts: keys, tidying, whole phrases, and the words that are known to be real."""
