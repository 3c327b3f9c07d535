"""Summing up one short list for each hypothesis, such as its words, without a loop in Python."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

Item = TypeVar("Item")


class Lists(Generic[Item]):
    """Many lists laid end to end. An amount belongs to an item, and a result to a list."""

    def __init__(self, lists: Sequence[Sequence[Item]]) -> None:
        self.items = list(chain.from_iterable(lists))
        self.lengths = np.fromiter(map(len, lists), np.int64, len(lists))
        self.list_of_item = np.repeat(np.arange(len(lists)), self.lengths)

    def amounts(self, amount_of: Callable[[Item], float]) -> np.ndarray:
        """Work out an amount for each item."""
        return np.fromiter(map(amount_of, self.items), float, len(self.items))

    def sum(self, amounts: ArrayLike) -> np.ndarray:
        """Add up the amounts of each list."""
        return np.bincount(self.list_of_item, amounts, len(self.lengths))

    def max(self, amounts: np.ndarray) -> np.ndarray:
        """Return the highest amount of each list, or 0 for an empty list."""
        highest = np.where(self.lengths, -np.inf, 0)
        np.maximum.at(highest, self.list_of_item, amounts)
        return highest
