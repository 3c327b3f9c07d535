"""The arguments and options that several commands share, each declared once."""
