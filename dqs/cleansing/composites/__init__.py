"""Judging the cells of a record together, as the members of a composite domain."""
