"""Job files: a cleanse, a match, or one and then the other, kept as TOML to be run every night.

A step of a file is the plain data of its description, so a new option needs no code here.
"""
