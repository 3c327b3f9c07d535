"""Handling texts in ways that every other package shares.

`keys` says when two spellings are one value, and `tidying` removes hidden characters. `phrases`
finds whole words inside a text, and `word_lists` holds the words and names known to be real.
"""
