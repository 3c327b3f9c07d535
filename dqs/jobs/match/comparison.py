"""Turning what a job says about columns into what the engine compares."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from dqs.errors import InputError, some_quoted
from dqs.jobs.match.clusters.survival import Survival
from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.records import Records
from dqs.jobs.match.texts import cleansed_texts, field_texts
from dqs.knowledge.records import KnowledgeBase
from dqs.matching import MatchColumn, MatchSetup, Role, choose_setup, role_named
from dqs.messages import Message, Option, Remedy
from dqs.similarity.arrays import Ints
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

    @property
    def partners(self) -> Records:
        """The table in which a record's partner is: the other one, or else its own."""
        return self.records if self.other is None else self.other

    def partner_texts(self, column: MatchColumn, rows: Ints) -> pa.ChunkedArray:
        """Return what a column is compared with in these rows, which may be a name in two cells."""
        texts = self.partners.field_texts_at(column.name_in_other, rows)
        if column.other_surname is None:
            return texts
        surnames = self.partners.field_texts_at(column.other_surname, rows)
        names = pc.binary_join_element_wise(texts.fill_null(""), surnames.fill_null(""), " ")
        return pc.utf8_trim_whitespace(names)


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

    texts = _comparable_texts(records)
    other_texts = None if other is None else _comparable_texts(other)

    setup = choose_setup(texts, other_texts, on=roles, must=must, other_names=other_names)
    if not roles:
        notes += _notes_on_left_out(setup, records, other)
    notes += _notes_on_items(setup)
    if kb is not None and not (domains or job.policy):
        remedy = Remedy("Map columns to its domains with ", Option("map"), ".")
        notes.append(Message(f"No column was cleansed with {kb.label}. ", remedy))
    statuses: dict[str, pa.ChunkedArray] = {}
    if kb is not None:
        texts, statuses = cleansed_texts(texts, records, kb, domains)
    if kb is not None and other is not None:
        other_domains = {
            column.name_in_other: domains[column.name]
            for column in setup.columns
            if column.name in domains
        }
        other_texts, _ = cleansed_texts(other_texts, other, kb, other_domains)
    survival = Survival.of(job.survive, records, texts, statuses)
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


def _comparable_texts(records: Records) -> pa.Table:
    if not records.fields:
        raise InputError(f"{records.name} has no column to compare, besides a key.")
    return field_texts(records, records.fields)


def _notes_on_items(setup: MatchSetup) -> list[str]:
    """Say so if the rows are taken for orders or the like, and not for their owners."""
    items = [column.name for column in setup.columns if column.role is Role.ITEM]
    if not items:
        return []
    cause = (
        f"Records that differ in {some_quoted(items, _MOST_NAMED_COLUMNS)} are Possible at most:"
        " they may be different things of one owner. "
    )
    return [
        Message(cause, Remedy("To match the owners, name their columns with ", Option("on"), "."))
    ]


def _notes_on_left_out(setup: MatchSetup, records: Records, other: Records | None) -> list[str]:
    """Name the columns that are not compared, in a match that was told to compare all."""
    compared = {column.name for column in setup.columns}
    left_out = [name for name in records.fields if name not in compared]
    notes: list[str] = []
    if other is not None:
        other_names = set(map(key, other.fields))
        if unpaired := [name for name in left_out if key(name) not in other_names]:
            listed = some_quoted(unpaired, _MOST_NAMED_COLUMNS)
            remedy = Remedy("Pair columns with ", Option("with_column"), ".")
            notes.append(Message(f"Compared no column of {other.name} with {listed}. ", remedy))
        left_out = [name for name in left_out if name not in unpaired]
    if left_out:
        listed = some_quoted(left_out, _MOST_NAMED_COLUMNS)
        cause = f"Did not compare {listed}: a row's own id, source or date is no evidence. "
        notes.append(Message(cause, Remedy("Choose the columns yourself with ", Option("on"), ".")))
    return notes
