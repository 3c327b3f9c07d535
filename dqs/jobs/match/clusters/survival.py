"""Bringing a job's rules of survivorship, and the records of its clusters, to the engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.verdict import Status
from dqs.errors import counted, quoted
from dqs.jobs.match.records import Records
from dqs.matching import MatchSetup, Role, choose_setup
from dqs.matching.survivorship.members import MemberColumn, Members
from dqs.matching.survivorship.merits import Merits, read_merits
from dqs.matching.survivorship.parts import Fact
from dqs.matching.survivorship.rules import SurvivalRule, SurvivalRules
from dqs.matching.threads import in_threads
from dqs.similarity.arrays import Ints

_ROWS_TO_GUESS_ROLES_FROM = 5000


@dataclass(frozen=True)
class Survival:
    """The rules with their columns looked up, and the merits of those that go by a column.

    `statuses` has the status of each cell in the fields that were cleansed, now or before.
    `roles` and `facts` are worked out from the members of all clusters, unless they are given.
    """

    rules: SurvivalRules
    merits: Sequence[Merits]
    statuses: Mapping[str, pa.ChunkedArray]
    roles: Mapping[str, Role] | None = None
    facts: list[Fact] | None = None

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        records: Records,
        compared: pa.Table,
        mapped_statuses: Mapping[str, pa.ChunkedArray],
    ) -> "Survival":
        """Read the rules, and fail now on what would otherwise fail after the match."""
        parsed = SurvivalRules.parse(texts)
        rules = tuple(_with_field_names(rule, records) for rule in parsed.rules)
        merits = [
            read_merits(rule, _cells_by(rule.by, records, compared))
            for rule in rules
            if rule.by is not None
        ]
        earlier_statuses = {
            name: records.texts(field.status_position)
            for name, field in records.fields.items()
            if field.status_position is not None
        }
        return cls(replace(parsed, rules=rules), merits, {**earlier_statuses, **mapped_statuses})

    def with_statuses(self, records: Records, by_position: Mapping[int, pa.Array]) -> "Survival":
        """Add the statuses of columns that were cleansed before, and came without them.

        Those of a column that the match cleanses itself still come first.
        """
        added = {
            name: pa.chunked_array([by_position[field.position]])
            for name, field in records.fields.items()
            if field.position in by_position
        }
        return replace(self, statuses={**added, **self.statuses})

    @property
    def notes(self) -> list[str]:
        """Say which columns of dates hold something else too."""
        unread = {str(merits.rule.by): merits.unread for merits in self.merits if merits.unread}
        return [
            f"Found no date in {counted(count, 'cell')} under {quoted(name)}. Such a record comes"
            " after those that have one."
            for name, count in unread.items()
        ]

    def members(
        self, records: Records, compared: pa.Table, setup: MatchSetup, rows: Ints, cluster: Ints
    ) -> Members:
        """Describe the records in these rows, each with the number of its cluster."""
        roles = self.roles or _roles(records, setup, rows)

        def member_column(name: str) -> MemberColumn:
            written, cells = (
                texts.cast(pa.large_string()).take(rows).combine_chunks()
                for texts in (records.field_texts(name), compared[name])
            )
            column = MemberColumn.of(roles[name], written, cells)
            if name not in self.statuses:
                return column
            is_invalid = pc.equal(self.statuses[name].take(rows), Status.INVALID.value)
            return column.preferring_valid(np.asarray(is_invalid.fill_null(False)), cluster)

        columns = dict(zip(roles, in_threads(member_column, list(roles)), strict=True))
        merits = {merits.rule: merits.of_members(rows, cluster) for merits in self.merits}
        return Members(cluster, columns, merits)


def rows_in_key_order(records: Records, rows: Ints) -> Ints:
    """Sort rows by their keys, so that 9 comes before 10. Without keys, their cells decide."""
    if records.key_position is None:
        return rows[np.argsort(records.fingerprints[rows], kind="stable")]
    keys = records.keys.take(rows)
    sortable = pa.table({"length": pc.binary_length(keys), "key": keys})
    order = pc.sort_indices(sortable, [("length", "ascending"), ("key", "ascending")])
    return rows[np.asarray(order, np.int64)]


def _with_field_names(rule: SurvivalRule, records: Records) -> SurvivalRule:
    column = None if rule.column is None else records.field_named(rule.column).name
    return replace(rule, column=column)


def _cells_by(name: str, records: Records, compared: pa.Table) -> pa.ChunkedArray:
    """Return the column that a rule goes by, cleansed if it is mapped. It may be the key."""
    if records.is_key(name):
        return records.keys
    return compared[records.field_named(name).name]


def _roles(records: Records, setup: MatchSetup, rows: Ints) -> dict[str, Role]:
    """Give every field a role, also those that were not compared."""
    roles = {column.name: column.role for column in setup.columns}
    if not roles.keys() >= records.fields.keys():
        sampled = rows[:_ROWS_TO_GUESS_ROLES_FROM]
        sample = pa.table({name: records.field_texts_at(name, sampled) for name in records.fields})
        guessed = choose_setup(sample, on=dict.fromkeys(records.fields))
        roles = {column.name: column.role for column in guessed.columns} | roles
    return {name: roles[name] for name in records.fields}
