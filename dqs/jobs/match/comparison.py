"""Turning what a job says about columns into what the engine compares."""

from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa

from dqs.errors import InputError, quoted, some_quoted
from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.records import Records
from dqs.jobs.match.row_ids import is_row_id
from dqs.jobs.match.survival import Survival
from dqs.jobs.match.texts import cleansed_texts, field_texts
from dqs.knowledge.records import KnowledgeBase
from dqs.matching import MatchSetup, Role, choose_setup, role_named
from dqs.messages import Message, Option, Remedy
from dqs.text.keys import key

_MOST_NAMED_COLUMNS = 8


@dataclass(frozen=True)
class Comparison:
    """The records to match, the texts of their fields, and which of those are compared how.

    `other` and `other_texts` are None unless two tables are linked. `domains` has the domain of
    each mapped field.
    """

    records: Records
    texts: pa.Table
    other: Records | None
    other_texts: pa.Table | None
    setup: MatchSetup
    domains: dict[str, str]
    survival: Survival
    notes: list[str]


def prepare_comparison(
    job: MatchJob, records: Records, other: Records | None, kb: KnowledgeBase | None
) -> Comparison:
    """Look up the job's columns, work out the roles, and cleanse the columns that are mapped."""
    roles = dict(_field_and_role(text, records) for text in job.on)
    must = [records.field_named(name).name for name in job.must]
    domains = {records.field_named(name).name: domain for name, domain in (job.map or {}).items()}
    other_names = _paired_names(job, records, other)
    notes = list(records.notes)
    if other is not None:
        notes += [Message(f"{other.name}: ", note) for note in other.notes]

    named = {*roles, *must, *domains, *other_names}
    texts = _comparable_texts(records, named, notes, linking=other is not None)
    other_texts = None
    if other is not None:
        named_in_other = {other_names.get(name, name) for name in named}
        other_texts = _comparable_texts(other, named_in_other, notes, linking=True)

    setup = choose_setup(texts, other_texts, on=roles, must=must, other_names=other_names)
    if other is not None and not roles:
        notes += _unpaired_notes(setup, texts.column_names, other)
    if kb is not None:
        texts = cleansed_texts(texts, records, kb, domains)
    if kb is not None and other is not None:
        other_domains = {
            column.name_in_other: domains[column.name]
            for column in setup.columns
            if column.name in domains
        }
        other_texts = cleansed_texts(other_texts, other, kb, other_domains)
    survival = Survival.of(job.survive, records, texts)
    return Comparison(
        records=records,
        texts=texts,
        other=other,
        other_texts=other_texts,
        setup=setup,
        domains=domains,
        survival=survival,
        notes=notes + survival.notes,
    )


def _field_and_role(text: str, records: Records) -> tuple[str, Role | None]:
    """Read `COLUMN` or `COLUMN:ROLE`. A heading may hold a colon, so the whole text goes first."""
    column, colon, role = text.rpartition(":")
    known_names = {key(name) for name in [*records.headings, *records.fields]}
    if not colon or key(text) in known_names:
        return records.field_named(text).name, None
    return records.field_named(column).name, role_named(role)


def _paired_names(job: MatchJob, records: Records, other: Records | None) -> dict[str, str]:
    if other is None or job.with_column is None:
        return {}
    return {
        records.field_named(name).name: other.field_named(other_name).name
        for name, other_name in job.with_column.items()
    }


def _comparable_texts(
    records: Records, named: Iterable[str], notes: list[str], *, linking: bool
) -> pa.Table:
    """Return a table's fields as text. Without a key, row ids are left out unless `named`."""
    texts = field_texts(records, records.fields)
    if records.key_position is None:
        named_keys = set(map(key, named))
        for name in records.fields:
            if key(name) not in named_keys and is_row_id(name, texts[name], linking=linking):
                texts = texts.drop_columns([name])
                notes.append(f"Did not compare {quoted(name)} of {records.name}: it is a row id.")
    if not texts.num_columns:
        raise InputError(f"{records.name} has no column to compare, besides a key.")
    return texts


def _unpaired_notes(setup: MatchSetup, names: list[str], other: Records) -> list[str]:
    """Say which columns have no counterpart in the other table. It is an error if none has one."""
    paired = {column.name for column in setup.columns}
    unpaired = [name for name in names if name not in paired]
    if not unpaired:
        return []
    listed = some_quoted(unpaired, _MOST_NAMED_COLUMNS)
    cause = f"Found no column in {other.name} to compare with {listed}."
    remedy = Remedy("Pair columns with ", Option("with_column"), ".")
    if not paired:
        raise InputError(cause, remedy=remedy)
    return [Message(cause, " ", remedy)]
