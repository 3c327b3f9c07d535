"""One file for each command, named as it is typed, with whatever only that command prints."""
