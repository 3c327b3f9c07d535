"""Deciding which columns are compared, and in which roles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from dqs.errors import InputError
from dqs.matching.model import MatchModel
from dqs.matching.roles import MatchColumn, Role

# Matching holds every record in memory, and numbers each with 24 bits.
MAX_RECORDS = 10_000_000


@dataclass(frozen=True)
class MatchSetup:
    """The columns to compare. With a `model`, its weights are used and none are fitted."""

    columns: tuple[MatchColumn, ...]
    model: MatchModel | None = None


def check_size(record_count: int) -> None:
    """Refuse more records than can be matched at once."""
    if record_count > MAX_RECORDS:
        raise InputError(
            f"There are more than {MAX_RECORDS:,} records, the most that can be matched at once.",
            remedy="Split them by a column on which matches must agree, such as the country.",
        )


def choose_setup(
    table: pa.Table,
    other: pa.Table | None = None,
    *,
    on: Mapping[str, Role | None] | None = None,
    must: Sequence[str] = (),
    other_names: Mapping[str, str] | None = None,
) -> MatchSetup:
    """Choose the columns to compare and their roles."""
    roles = {**dict.fromkeys([*(on or table.column_names), *must]), **(on or {})}
    partners = dict(other_names or {})
    if other is not None:
        roles = {n: r for n, r in roles.items() if partners.get(n, n) in other.column_names}
    return MatchSetup(
        tuple(
            MatchColumn(name, role or Role.TEXT, name in must, partners.get(name))
            for name, role in roles.items()
        )
    )
