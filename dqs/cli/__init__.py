"""The command line: each command parses its arguments, calls one job and prints the result.

`main.py` gathers the commands of `commands/`, which share what is in `options/` and `terminal/`.
A command imports its job inside the function, so that it loads only the libraries that it needs.
"""
