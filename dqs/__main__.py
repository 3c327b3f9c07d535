"""Lets `python -m dqs` run the command line."""

from dqs.cli.main import main

main()
