"""Reading and editing the composite domains of a draft."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import sqlalchemy as sa

from dqs.errors import not_found
from dqs.knowledge.parts.table import COMPOSITES
from dqs.knowledge.records import Composite, Rule
from dqs.store.drafts.journal import journal_of
from dqs.store.drafts.policies import PolicyRows
from dqs.store.rows import Row, execute_among, insert, paged
from dqs.store.schema import combinations, composite_rules, composites, key_hash

Combination: TypeAlias = tuple[str, ...]

_MOST_KEPT_IN_ORDER = 200  # a longer list takes additions at its end, to spare rewriting it


@dataclass(frozen=True)
class CompositeRows:
    """The rows that hold one draft's composite domains, with their rules and combinations."""

    connection: sa.Connection
    kb_id: int
    kb_name: str

    def names(self) -> list[str]:
        """Return the names of the composite domains, in order."""
        query = sa.select(composites.c.name).where(composites.c.kb_id == self.kb_id)
        return sorted(self.connection.scalars(query))

    def load(self, name: str, *, whole: bool = True) -> Composite:
        """Load a composite domain. If `whole` is off, its known combinations are left out."""
        row = self._row(name)
        query = sa.select(*composite_rules.c["name", "text"])
        rules = self.connection.execute(query.where(composite_rules.c.composite_id == row.id))
        return Composite(
            name=row.name,
            members=tuple(json.loads(row.members)),
            description=row.description,
            delimiter=row.delimiter,
            rules=tuple(sorted(Rule(*rule) for rule in rules)),
            combinations=tuple(sorted(self._positions(row.id))) if whole else (),
        )

    def count_combinations(self, name: str) -> int:
        """Count the known combinations of a composite domain."""
        query = sa.select(sa.func.count()).where(combinations.c.composite_id == self._row(name).id)
        return self.connection.scalar(query) or 0

    def combinations(self, name: str, offset: int, limit: int) -> list[Combination]:
        """Load a stretch of the known combinations, in the order in which they are stored."""
        in_composite = combinations.c.composite_id == self._row(name).id
        query = sa.select(combinations.c.cells).where(in_composite)
        query = paged(query.order_by(combinations.c.position), offset, limit)
        return [tuple(json.loads(cells)) for cells in self.connection.scalars(query)]

    def add(self, composite: Composite) -> None:
        """Store a new composite domain."""
        self.connection.execute(composites.insert().values(kb_id=self.kb_id, **_columns(composite)))
        self._report(None, self.load(composite.name))
        self.update(composite.name, composite)
        with self.editing_combinations(composite.name) as known:
            known.update(composite.combinations)

    def update(self, name: str, composite: Composite) -> None:
        """Replace the composite domain of that name. Its combinations stay as they are."""
        row = self._row(name)
        composite_id = row.id
        self._report(self.load(name, whole=False), replace(composite, combinations=()))
        self._policies.rename_domain(row.name, composite.name)
        self.connection.execute(
            composites.update().where(composites.c.id == composite_id).values(_columns(composite))
        )
        rules = [{"name_hash": key_hash(rule.name), **rule._asdict()} for rule in composite.rules]
        self._replace_rows(composite_rules, composite_id, rules)

    @contextmanager
    def editing_combinations(self, name: str) -> Iterator[set[Combination]]:
        """Lend out the known combinations as a set, and store the changes afterwards."""
        row = self._row(name)
        positions = self._positions(row.id)
        known = set(positions)
        yield known
        added = known.difference(positions)
        removed = positions.keys() - known
        if not (added or removed):
            return
        blank = Composite(row.name, members=())
        self._report(
            replace(blank, combinations=tuple(removed)), replace(blank, combinations=tuple(added))
        )
        if len(known) - len(added) <= _MOST_KEPT_IN_ORDER:
            added, removed = known, set(positions)
        delete = combinations.delete().where(combinations.c.composite_id == row.id)
        unwanted = [positions[cells] for cells in removed]
        execute_among(self.connection, delete, combinations.c.position, unwanted)
        self._append(row.id, added)

    def delete(self, name: str, *, comes_back: bool = False) -> None:
        """Delete a composite domain, but not its members. One in a policy must come back."""
        row = self._row(name)
        composite_id = row.id
        if not comes_back:
            self._policies.refuse_mapped(row.name)
        self._report(self.load(name), None)
        for table in composite_rules, combinations:
            self._replace_rows(table, composite_id, [])
        self.connection.execute(composites.delete().where(composites.c.id == composite_id))

    @property
    def _policies(self) -> PolicyRows:
        return PolicyRows(self.connection, self.kb_id, self.kb_name)

    def _report(self, old: Composite | None, new: Composite | None) -> None:
        journal_of(self.connection).changes.replaced(COMPOSITES.field, old, new)

    def _row(self, name: str) -> Row:
        named = composites.c.kb_id == self.kb_id, composites.c.name_hash == key_hash(name)
        if row := self.connection.execute(composites.select().where(*named)).first():
            return row
        raise not_found("composite domain", name, self.names(), self.kb_name)

    def _positions(self, composite_id: int) -> dict[Combination, int]:
        """Load each known combination with its position."""
        in_composite = combinations.c.composite_id == composite_id
        query = sa.select(*combinations.c["cells", "position"]).where(in_composite)
        rows = self.connection.execute(query).all()
        # One long JSON list is parsed much faster than many short ones.
        all_cells = json.loads(f"[{','.join([cells for cells, _ in rows])}]")
        return dict(zip(map(tuple, all_cells), [position for _, position in rows], strict=True))

    def _append(self, composite_id: int, new: Collection[Combination]) -> None:
        """Store combinations in their order, after those that are stored."""
        query = sa.select(sa.func.max(combinations.c.position))
        last = self.connection.scalar(query.where(combinations.c.composite_id == composite_id))
        rows = [
            {
                "composite_id": composite_id,
                "position": position,
                "cells": json.dumps(cells, ensure_ascii=False),
            }
            for position, cells in enumerate(sorted(new), start=0 if last is None else last + 1)
        ]
        insert(self.connection, combinations, rows)

    def _replace_rows(self, table: sa.Table, composite_id: int, rows: list[dict[str, Any]]) -> None:
        self.connection.execute(table.delete().where(table.c.composite_id == composite_id))
        insert(self.connection, table, [{"composite_id": composite_id, **row} for row in rows])


def _columns(composite: Composite) -> dict[str, Any]:
    return {
        "name": composite.name,
        "name_hash": key_hash(composite.name),
        "description": composite.description,
        "delimiter": composite.delimiter,
        "members": json.dumps(composite.members, ensure_ascii=False),
    }
