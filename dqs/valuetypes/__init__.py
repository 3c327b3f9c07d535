"""The types that a domain can have, each of which reads a text and writes it in one form."""
