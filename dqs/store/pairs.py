"""What stewards decided about pairs of records, and the tables that those records are in.

Decisions belong to a knowledge base, but are no part of its content. They are in no version, so
publishing, restoring and importing leave them alone.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from dqs.errors import not_found
from dqs.store.rows import Condition, execute_among, execute_for_each, insert
from dqs.store.schema import key_hash, knowledge_bases, pair_decisions, tracked_tables
from dqs.store.stamps import in_utc, now

_IS_STANDING = pair_decisions.c.undone_at.is_(None)


@dataclass(frozen=True, kw_only=True)
class TrackedTable:
    """A table whose pairs are decided, under a name that a steward gave it.

    Where records are linked, it stands for both tables, and has an `other_key`. A sample maps the
    keys of some records to their fingerprints, by which a run recognises the table.
    """

    name: str
    key: str
    other_key: str | None
    sample: Mapping[str, str]
    other_sample: Mapping[str, str]

    @property
    def is_linked(self) -> bool:
        """Whether the second record of each pair is in another table."""
        return self.other_key is not None

    def is_recognisable(self, decisions: Sequence["PairDecision"]) -> bool:
        """Tell whether the sample or the table's decisions hold any record's fingerprint."""
        return bool(self.sample) or any(decision.first_fingerprint for decision in decisions)


@dataclass(frozen=True, kw_only=True)
class PairDecision:
    """A steward's word that two records are the same, or are different.

    It has no `id` or `batch` until it is stored. Decisions that were made together share a batch.
    A fingerprint is empty if the record was named only by its key.
    """

    first_key: str
    second_key: str
    is_same: bool
    decided_by: str
    decided_at: datetime
    first_fingerprint: str = ""
    second_fingerprint: str = ""
    id: int | None = None
    batch: int | None = None
    undone_by: str | None = None
    undone_at: datetime | None = None


@dataclass(frozen=True)
class PairRows:
    """The rows that hold one knowledge base's tracked tables and the decisions on them."""

    connection: sa.Connection
    kb_id: int
    kb_name: str

    def tables(self) -> list[TrackedTable]:
        """Load the tracked tables, in the order of their names."""
        query = tracked_tables.select().where(tracked_tables.c.kb_id == self.kb_id)
        tables = [
            TrackedTable(
                name=row.name,
                key=row.key_column,
                other_key=row.other_key_column,
                sample=json.loads(row.sample),
                other_sample=json.loads(row.other_sample),
            )
            for row in self.connection.execute(query)
        ]
        return sorted(tables, key=lambda table: table.name)

    def find_table(self, name: str) -> TrackedTable | None:
        """Return the tracked table of that name, in any letter case, if there is one."""
        named = (table for table in self.tables() if key_hash(table.name) == key_hash(name))
        return next(named, None)

    def table(self, name: str) -> TrackedTable:
        """Return the tracked table of that name, or fail with the names that there are."""
        if table := self.find_table(name):
            return table
        raise not_found("table", name, (table.name for table in self.tables()), self.kb_name)

    def add_table(self, table: TrackedTable) -> None:
        """Store a table that was not tracked before."""
        self.connection.execute(tracked_tables.insert().values(kb_id=self.kb_id, **_columns(table)))

    def update_table(self, name: str, table: TrackedTable) -> None:
        """Replace the tracked table of that name. Its decisions stay."""
        update = tracked_tables.update().where(self._is_named(name))
        self.connection.execute(update.values(_columns(table)))

    def delete_table(self, name: str) -> None:
        """Delete a tracked table with all its decisions, the undone ones too."""
        self.connection.execute(pair_decisions.delete().where(self._is_on(name)))
        self.connection.execute(tracked_tables.delete().where(self._is_named(name)))

    def decisions(self, table: str, *, undone_too: bool = False) -> list[PairDecision]:
        """Load the decisions on a table that stand, the oldest first."""
        query = pair_decisions.select().where(self._is_on(table)).order_by(pair_decisions.c.id)
        if not undone_too:
            query = query.where(_IS_STANDING)
        return [_decision(dict(row)) for row in self.connection.execute(query).mappings()]

    def count(self, table: str | None = None) -> int:
        """Count the decisions that stand, on one table or on all."""
        query = sa.select(sa.func.count()).select_from(pair_decisions)
        return self.connection.scalar(query.where(self._is_on(table), _IS_STANDING)) or 0

    def add(self, table: str, decisions: Sequence[PairDecision]) -> list[int]:
        """Store decisions as one batch, and return their ids."""
        table_id = self.connection.scalar(
            sa.select(tracked_tables.c.id).where(self._is_named(table))
        )
        last_batch = sa.select(sa.func.max(pair_decisions.c.batch)).where(self._is_on(None))
        batch = (self.connection.scalar(last_batch) or 0) + 1
        rows = []
        for decision in decisions:
            row = asdict(decision) | {"table_id": table_id, "batch": batch}
            row["decided_at"] = decision.decided_at.replace(tzinfo=None)
            del row["id"]
            rows.append(row)
        insert(self.connection, pair_decisions, rows)
        in_batch = pair_decisions.c.table_id == table_id, pair_decisions.c.batch == batch
        return sorted(self.connection.scalars(sa.select(pair_decisions.c.id).where(*in_batch)))

    def undo(self, ids: Collection[int], by: str) -> None:
        """Mark decisions as undone. They stay in the log."""
        update = pair_decisions.update().values(undone_by=by, undone_at=now())
        execute_among(self.connection, update, pair_decisions.c.id, ids)

    def update_fingerprints(self, decisions: Sequence[PairDecision]) -> None:
        """Store the new fingerprints of decisions that are stored already."""
        update = pair_decisions.update().where(pair_decisions.c.id == sa.bindparam("decision_id"))
        rows = [
            {
                "decision_id": decision.id,
                "first_fingerprint": decision.first_fingerprint,
                "second_fingerprint": decision.second_fingerprint,
            }
            for decision in decisions
        ]
        execute_for_each(self.connection, update, rows)

    def _is_named(self, name: str) -> Condition:
        return sa.and_(
            tracked_tables.c.kb_id == self.kb_id, tracked_tables.c.name_hash == key_hash(name)
        )

    def _is_on(self, table: str | None) -> Condition:
        """Select the decisions on one table, or on all tables of the knowledge base."""
        wanted = tracked_tables.c.kb_id == self.kb_id if table is None else self._is_named(table)
        return pair_decisions.c.table_id.in_(sa.select(tracked_tables.c.id).where(wanted))


def in_every_base(connection: sa.Connection) -> list[PairRows]:
    """Return the rows of each knowledge base that tracks a table, in the order of their names."""
    is_tracking = knowledge_bases.c.id.in_(sa.select(tracked_tables.c.kb_id))
    query = sa.select(*knowledge_bases.c["id", "name"]).where(is_tracking)
    bases = [PairRows(connection, row.id, row.name) for row in connection.execute(query)]
    return sorted(bases, key=lambda rows: rows.kb_name)


def _columns(table: TrackedTable) -> dict[str, Any]:
    return {
        "name": table.name,
        "name_hash": key_hash(table.name),
        "key_column": table.key,
        "other_key_column": table.other_key,
        "sample": json.dumps(table.sample),
        "other_sample": json.dumps(table.other_sample),
    }


def _decision(row: dict[str, Any]) -> PairDecision:
    del row["table_id"]
    row["decided_at"] = in_utc(row["decided_at"])
    if row["undone_at"] is not None:
        row["undone_at"] = in_utc(row["undone_at"])
    return PairDecision(**row)
