"""Indexes that find texts which are alike, and the edits between two texts."""
