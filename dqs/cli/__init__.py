"""The command line: each command parses its arguments, calls one job and prints the result.

A command imports its job inside the function, so that it loads only the libraries that it needs.
"""

"""The command line: each command parses, calls one job and prints."""
