"""The callback through which a long job reports how far it has come."""

from collections.abc import Callable

# It gets the number of rows done, and the share of the source that is read if that is known.
Progress = Callable[[int, float | None], None]
