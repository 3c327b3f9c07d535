"""Deciding which columns are compared, and in which roles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from dqs.errors import InputError, not_found, quoted
from dqs.matching.choosing.contact_people import contact_people
from dqs.matching.choosing.guessing import guess_roles, keeps_the_books
from dqs.matching.choosing.items import items_by_cells, items_by_heading, items_by_heading_pairs
from dqs.matching.choosing.pairing import pair_columns, surname_beside
from dqs.matching.choosing.samples import ColumnSample, sample_of
from dqs.matching.choosing.shared_ids import shared_identifiers
from dqs.matching.model import MatchModel
from dqs.matching.roles import MatchColumn, Role
from dqs.matching.threads import in_threads
from dqs.messages import Option, Remedy

# Matching holds every record in memory, which takes about 150 bytes for each cell that is compared.
MAX_RECORDS = 10_000_000
MAX_CELLS = 100_000_000


@dataclass(frozen=True)
class MatchSetup:
    """The columns to compare. With a `model`, its weights are used and none are fitted."""

    columns: tuple[MatchColumn, ...]
    model: MatchModel | None = None


def check_size(record_count: int, column_count: int = 1) -> None:
    """Refuse more records, or more cells to compare, than can be matched at once."""
    if record_count > MAX_RECORDS:
        raise InputError(
            f"There are more than {MAX_RECORDS:,} records, the most that can be matched at once.",
            remedy="Split them by a column on which matches must agree, such as the country.",
        )
    if record_count * column_count > MAX_CELLS:
        raise InputError(
            f"{record_count:,} records of {column_count:,} columns are more than {MAX_CELLS:,} "
            "cells, the most that can be compared at once.",
            remedy=Remedy(
                f"Name at most {MAX_CELLS // record_count:,} columns with ", Option("on"), "."
            ),
        )


def choose_setup(
    table: pa.Table,
    other: pa.Table | None = None,
    *,
    on: Mapping[str, Role | None] | None = None,
    must: Sequence[str] = (),
    other_names: Mapping[str, str] | None = None,
) -> MatchSetup:
    """Choose the columns to compare and their roles.

    `on` names the columns, each with its role or with None to have it worked out. Without it, all
    columns are used but those that only keep the books, such as a row number or a timestamp. With
    an `other` table, each column is paired with one there, as `other_names` says or by likeness.
    """
    given_roles = dict(on or {})
    other_names = dict(other_names or {})
    asked_for = [*given_roles, *must, *other_names]
    _check_names(asked_for, table, "the table")
    check_size(
        table.num_rows + (0 if other is None else other.num_rows),
        len(set(asked_for)) if given_roles else table.num_columns,
    )
    samples = {sample.name: sample for sample in _samples_of(table)}
    roles = _roles_of(table, samples, other, list(given_roles))
    roles |= {name: role for name, role in given_roles.items() if role}
    names = [
        name
        for name, sample in samples.items()
        if name in asked_for or not (given_roles or keeps_the_books(sample, roles))
    ]

    other_surnames = {}
    if other is not None:
        _check_names(other_names.values(), other, "the other table")
        other_samples = _samples_of(other)
        own_samples = [samples[name] for name in names]
        other_roles = guess_roles(other_samples)
        other_names = pair_columns(
            own_samples, roles, other_samples, other_roles, other_names, asked_for
        )
        _check_paired(asked_for, other_names)
        names = [name for name in names if name in other_names]
        other_surnames = {
            name: surname_beside(other_names[name], other_roles)
            for name in names
            if roles[name] is Role.FULL_NAME
        }
    if not names:
        raise InputError(
            "There is no column to compare."
            if other is None
            else "No column of the table is like a column of the other table.",
            remedy="Name the columns to compare.",
        )
    return MatchSetup(
        tuple(
            MatchColumn(
                name=name,
                role=roles[name],
                must=name in must,
                other_name=None if other_names.get(name) == name else other_names.get(name),
                other_surname=other_surnames.get(name),
            )
            for name in names
        )
    )


def _roles_of(
    table: pa.Table, samples: Mapping[str, ColumnSample], other: pa.Table | None, on: Sequence[str]
) -> dict[str, Role]:
    """Guess each column's role, and then correct it by what the table as a whole is about."""
    roles = guess_roles(list(samples.values()))
    roles |= dict.fromkeys(shared_identifiers(table, roles), Role.CATEGORY)
    compared = {name: role for name, role in roles.items() if name in on or not on}
    items = items_by_heading(samples, roles)
    if other is not None:
        items = [name for name in items if name in other.column_names]
    elif not items and not on:
        items = items_by_cells(table, samples, roles) or items_by_heading_pairs(roles)
    contacts = contact_people(samples, compared)
    if contacts and (
        other is None or Role.ORGANISATION in guess_roles(_samples_of(other)).values()
    ):
        roles |= dict.fromkeys(contacts, Role.TEXT)
    return roles | dict.fromkeys(items, Role.ITEM)


def _samples_of(table: pa.Table) -> list[ColumnSample]:
    return in_threads(lambda name: sample_of(name, table[name]), table.column_names)


def _check_names(names: Iterable[str], table: pa.Table, place: str) -> None:
    unknown = [name for name in names if name not in table.column_names]
    if unknown:
        raise not_found("column", unknown[0], table.column_names, place)


def _check_paired(names: Iterable[str], other_names: Mapping[str, str]) -> None:
    unpaired = [name for name in names if name not in other_names]
    if unpaired:
        raise InputError(
            f"No column of the other table is like {quoted(unpaired[0])}.",
            remedy="Say which one it is, or give the two columns the same name.",
        )
