"""How commands deal with the terminal: printing, progress, keys, signals and exit status."""
