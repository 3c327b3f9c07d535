"""The commands on free text."""
