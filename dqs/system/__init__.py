"""Databases, URLs and folders, as both the store and users' tables need them."""
