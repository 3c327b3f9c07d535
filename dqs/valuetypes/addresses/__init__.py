"""Addresses as they are written in the US: which word of one is the street's suffix."""
