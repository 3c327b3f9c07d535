"""The weights by which pairs of records are scored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dqs.errors import InputError


@dataclass(frozen=True)
class MatchModel:
    """How much each column weighs."""

    weights: Mapping[str, float]

    def column_weights(self) -> dict[str, float]:
        """Return each column's share of the evidence."""
        return dict(self.weights)

    def to_data(self) -> dict[str, Any]:
        """Return the model as plain data that JSON can hold."""
        return {"weights": dict(self.weights)}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "MatchModel":
        """Rebuild a model from what `to_data` returned."""
        if "weights" not in data:
            raise InputError("The fitted weights are damaged.", remedy="Fit them again.")
        return cls(data["weights"])
