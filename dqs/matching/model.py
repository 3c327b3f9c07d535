"""The fitted weights by which pairs of records are scored. They hold no cell of any table."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dqs.errors import InputError
from dqs.matching.comparing.levels import Level
from dqs.matching.roles import Role
from dqs.matching.subject import Subject, SubjectKind
from dqs.matching.weighing.rivals import rival_named

_FORMAT = 1
# The levels that have a weight. A blank is no evidence.
_WEIGHED_LEVELS = list(Level)[1:]
_SIGNIFICANT_DIGITS = 4


@dataclass(frozen=True)
class FieldWeights:
    """How often a field shows each `Level`, between duplicates and between strangers."""

    column: str
    role: Role
    in_matches: tuple[float, ...]
    by_chance: tuple[float, ...]
    influence: float  # the bits by which the field tells the two apart, on average
    # A value that was seen once is taken to be one of this many. It is kept with the weights, so
    # that rare values do not weigh more and more as a table grows.
    value_count: float


@dataclass(frozen=True)
class Dependence:
    """Two fields that go together. Where both agree, the weaker adds at most `most_bits`."""

    first: int
    second: int
    most_bits: float


@dataclass(frozen=True)
class MatchModel:
    """Everything that is learned from a table, and that a later run can use again."""

    subject: Subject
    fields: tuple[FieldWeights, ...]
    dependences: tuple[Dependence, ...]
    prior_bits: float  # the odds that two records match; of named things, that one has a partner
    rival_bits: Mapping[str, float]  # how common each rival is, compared with matches
    partner_sharing: float  # in linking: how readily several records have the same partner
    trusts_names: bool = False  # whether two people may match though only name and town agree
    trusts_slips_in_years: bool = False  # whether 1958 for 1988 is a slip, and not a parent

    def column_weights(self) -> dict[str, float]:
        """Return each column's share of the evidence."""
        total = sum(field.influence for field in self.fields) or 1
        shares = dict.fromkeys((field.column for field in self.fields), 0.0)
        for field in self.fields:
            shares[field.column] += field.influence / total
        return shares

    def to_data(self) -> dict[str, Any]:
        """Return the model as plain data that JSON or TOML can hold."""
        return {
            "format": _FORMAT,
            "subject": self.subject.kind.value,
            "name_fields": list(self.subject.name_fields),
            "prior_bits": self.prior_bits,
            "partner_sharing": self.partner_sharing,
            "trusts_names": self.trusts_names,
            "trusts_slips_in_years": self.trusts_slips_in_years,
            "rival_bits": dict(self.rival_bits),
            "dependences": [vars(dependence).copy() for dependence in self.dependences],
            "fields": [
                {
                    "column": field.column,
                    "role": field.role.value,
                    "influence": field.influence,
                    "value_count": field.value_count,
                    "in_matches": _by_level_name(field.in_matches),
                    "by_chance": _by_level_name(field.by_chance),
                }
                for field in self.fields
            ],
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "MatchModel":
        """Rebuild a model from what `to_data` returned."""
        try:
            return _read_model(data)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(
                "The fitted weights are damaged, or were written by a later release.",
                remedy="Fit them again.",
            ) from error


def rounded(number: float) -> float:
    """Round a fitted number, so that a stored model is short and the same on every machine."""
    return float(f"{number:.{_SIGNIFICANT_DIGITS}g}")


def _by_level_name(chances: tuple[float, ...]) -> dict[str, float]:
    return {level.name.lower(): chances[level] for level in _WEIGHED_LEVELS}


def _read_model(data: Mapping[str, Any]) -> MatchModel:
    if data["format"] != _FORMAT:
        raise ValueError(data["format"])
    kind = SubjectKind(data["subject"])
    fields = tuple(_read_field(field) for field in data["fields"])
    positions = range(len(fields))
    name_fields = tuple(positions.index(position) for position in data["name_fields"])
    if kind is SubjectKind.NAMED_THING and len(name_fields) != 1:
        raise ValueError(name_fields)
    return MatchModel(
        subject=Subject(kind, name_fields),
        fields=fields,
        dependences=tuple(
            Dependence(
                first=positions.index(dependence["first"]),
                second=positions.index(dependence["second"]),
                most_bits=_number(dependence["most_bits"]),
            )
            for dependence in data["dependences"]
        ),
        prior_bits=_number(data["prior_bits"]),
        rival_bits={
            rival_named(name, kind).name: _number(bits) for name, bits in data["rival_bits"].items()
        },
        partner_sharing=_chance(data["partner_sharing"]),
        trusts_names=data.get("trusts_names") is True,
        trusts_slips_in_years=data.get("trusts_slips_in_years") is True,
    )


def _read_field(data: Mapping[str, Any]) -> FieldWeights:
    return FieldWeights(
        column=str(data["column"]),
        role=Role(data["role"]),
        in_matches=_read_chances(data["in_matches"]),
        by_chance=_read_chances(data["by_chance"]),
        influence=_number(data["influence"]),
        value_count=max(_number(data["value_count"]), 1),
    )


def _read_chances(by_name: Mapping[str, Any]) -> tuple[float, ...]:
    return (1.0, *(_chance(by_name[level.name.lower()]) for level in _WEIGHED_LEVELS))


def _number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(value)
    return float(value)


def _chance(value: Any) -> float:
    if not 0 < value <= 1:
        raise ValueError(value)
    return float(value)
