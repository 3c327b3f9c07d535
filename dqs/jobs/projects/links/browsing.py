"""Looking through a link: its counts, and a page of its pairs."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from dqs.jobs.projects.duplicates import browsing, filters
from dqs.jobs.projects.duplicates.choices import change_since
from dqs.jobs.projects.duplicates.descriptions import Decision
from dqs.jobs.projects.duplicates.files import KeptRecords
from dqs.jobs.projects.duplicates.filters import Filter, Sort, State
from dqs.jobs.projects.links.choices import LinkChoices
from dqs.jobs.projects.links.files import KeptLink, LinkedTable
from dqs.jobs.projects.links.opened import Link
from dqs.jobs.projects.records import Project, Reading
from dqs.jobs.projects.result.files import Numbers
from dqs.matching import MatchStatus


class Among(StrEnum):
    """The pairs that were found Possible, or the links: those that were or now are Matched."""

    POSSIBLE = "possible"
    LINKS = "links"


@dataclass(frozen=True)
class Field(browsing.Field):
    """A line of a pair: a column of either table, or two that were compared.

    `other_name` is the heading in the other table, if the two differ.
    """

    other_name: str | None
    positions: list[int]
    other_positions: list[int]


@dataclass(frozen=True)
class Record(browsing.Record):
    """A record, with the name of its table and of that table's key."""

    table: str
    key_name: str | None


@dataclass(frozen=True)
class Overview:
    """The counts of a link as the decisions have left them. `records` are the project's own.

    `dormant` counts the decisions that were made on other tables.
    """

    revision: str
    other: str
    cleansed_with: str | None
    other_cleansed_with: str | None
    fields: list[Field]
    records: dict[str, int]
    pairs: dict[Among, dict[State, int]]
    decisions: int
    dormant: int


def overview(link: Link) -> Overview:
    """Count the records and the pairs."""
    kept = link.kept
    with link.current() as log:
        status = np.zeros(len(kept.records), np.int8)
        for rising in MatchStatus.POSSIBLE, MatchStatus.MATCHED:
            status[link.pairs.first[link.status == rising]] = rising
        return Overview(
            revision=link.revision,
            other=kept.other_table.name,
            cleansed_with=kept.table.cleansed_with,
            other_cleansed_with=kept.other_table.cleansed_with,
            fields=_fields(kept),
            records={
                each.label: int(np.count_nonzero(status == each)) for each in reversed(MatchStatus)
            },
            pairs={
                among: {
                    state: len(shown_pairs(link, among, Filter(state=state))) for state in State
                }
                for among in Among
            },
            decisions=len(link.decisions),
            dormant=log.count_on_other_tables(),
        )


def why_out_of_date(project: Project, other: Project, link: Link) -> str | None:
    """Say what has changed in either project since they were linked."""
    chosen = LinkChoices.of(project.finished["link"])
    for now, then in (project, link.kept.table), (other, link.kept.other_table):
        if change := change_since(
            now, Reading(**then.reading), then.result_revision, chosen.cleansed
        ):
            return f"{now.name}: {change}"
    return None


def pairs(link: Link, among: Among, wanted: Filter, paging: browsing.Paging) -> browsing.PairPage:
    """Return a page of pairs. Each has the project's record, and then that of the other table."""
    kept, fields = link.kept, _fields(link.kept)
    with link.current():
        shown = shown_pairs(link, among, wanted, paging.sort)
        ids = shown[paging.offset : paging.offset + paging.limit]
        evidence = browsing.evidence_of(link.pairs_now(ids))
        states = {id: state for state in State for id in _in_state(link, ids, state).tolist()}
        items = [
            browsing.Pair(
                id=id,
                state=states[id],
                **evidence[place]._asdict(),
                records=_records(kept, fields, *link.records_of(id)),
                decisions=[Decision.of(kept, entry) for entry in link.settling(id)],
            )
            for place, id in enumerate(ids.tolist())
        ]
        return browsing.PairPage(link.revision, len(shown), items)


def shown_pairs(link: Link, among: Among, wanted: Filter, sort: Sort = Sort.CERTAINTY) -> Numbers:
    """List the pairs that a filter shows. One that names a record shows those of both lists."""
    kept, every = link.kept, link.pairs
    is_link = (every.status == MatchStatus.MATCHED) | (link.status == MatchStatus.MATCHED)
    ids: Numbers
    if wanted.record is not None:
        is_listed = is_link | (every.status == MatchStatus.POSSIBLE)
        ids = np.flatnonzero(is_listed & (every.first == wanted.record))
    else:
        ids = kept.possible if among is Among.POSSIBLE else np.flatnonzero(is_link)[::-1]
    if wanted.state:
        ids = _in_state(link, ids, wanted.state)
    evidence = every.evidence
    ids = filters.with_evidence(
        ids, wanted, every.confidence, evidence.columns, evidence.agreements
    )
    search = Filter(search=wanted.search)
    found = filters.found_records(kept.records, search)
    found_in_other = filters.found_records(kept.other_records, search)
    if found is not None and found_in_other is not None:
        ids = ids[found[every.first[ids]] | found_in_other[every.second[ids]]]
    return filters.in_order(ids, sort)


def _in_state(link: Link, ids: Numbers, state: State) -> Numbers:
    is_in_state = link.is_undecided(ids)
    if state is not State.UNDECIDED:
        is_in_state = ~is_in_state & (link.status[ids] == filters.STATUS_BY_STATE[state])
    return ids[is_in_state]


def _fields(kept: KeptLink) -> list[Field]:
    """List the compared columns, and then the others of both tables."""
    own, other = dict(kept.table.fields), dict(kept.other_table.fields)
    weights = kept.model.column_weights()
    fields = []
    for column in kept.columns:
        other_names = [name for name in (column.name_in_other, column.other_surname) if name]
        fields.append(
            Field(
                name=column.name,
                role=column.role,
                weight=weights.get(column.name, 0.0),
                must=column.must,
                other_name=None if other_names == [column.name] else " and ".join(other_names),
                positions=[own.pop(column.name)],
                other_positions=[kept.other_table.fields[name] for name in other_names],
            )
        )
        for name in other_names:
            other.pop(name, None)
    compared = {column.name for column in kept.columns}
    for name in {**own, **other}:
        positions, other_positions = ([side[name]] if name in side else [] for side in (own, other))
        heading = f"{name} in {kept.other_table.name}" if name in compared else name
        fields.append(Field(heading, None, None, False, None, positions, other_positions))
    return fields


def _records(kept: KeptLink, fields: list[Field], own: int, other: int) -> list[browsing.Record]:
    row_in_other = other - len(kept.records)
    other_positions = [field.other_positions for field in fields]
    return [
        _record(kept.table, kept.records, own, own, [field.positions for field in fields]),
        _record(kept.other_table, kept.other_records, other, row_in_other, other_positions),
    ]


def _record(
    table: LinkedTable, records: KeptRecords, id: int, row: int, positions: list[list[int]]
) -> Record:
    cells = [
        " ".join(filter(None, (records.cells[str(position)][row].as_py() for position in joined)))
        for joined in positions
    ]
    return Record(id, records.key(row), cells, 1, table.name, table.key_name)
