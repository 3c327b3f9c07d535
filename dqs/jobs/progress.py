"""How a long job says how far it is."""

from collections.abc import Callable

# Called with the rows done, and the share of the source that is read where that is known.
Progress = Callable[[int, float | None], None]
