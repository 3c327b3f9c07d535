"""The types that a domain can have, each of which reads a text and writes it in one form.

To add a type, write a class that follows `protocol.ValueType` and give it a line in `registry.py`.
"""
