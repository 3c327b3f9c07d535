"""The composite domains of a draft, as rows."""

import json
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from dqs.errors import not_found
from dqs.knowledge.records import Composite, Rule
from dqs.store import rows
from dqs.store.schema import combinations, composite_rules, composites, key_hash


@dataclass(frozen=True)
class Composites:
    connection: sa.Connection
    kb_id: int
    kb_name: str

    def names(self) -> list[str]:
        query = sa.select(composites.c.name).where(composites.c.kb_id == self.kb_id)
        return sorted(self.connection.scalars(query))

    def load(self, name: str, *, whole: bool = True) -> Composite:
        """Unless `whole`, without its combinations."""
        row = self._row(name)
        query = sa.select(*composite_rules.c["name", "text"])
        rules = self.connection.execute(query.where(composite_rules.c.composite_id == row.id))
        own = tuple(sorted(Rule(*rule) for rule in rules))
        stored = sa.select(combinations.c.cells).where(combinations.c.composite_id == row.id)
        cells = json.loads(f"[{','.join(self.connection.scalars(stored))}]") if whole else []
        members = tuple(json.loads(row.members))
        table = tuple(sorted(map(tuple, cells)))
        return Composite(row.name, members, row.description, row.delimiter, own, table)

    def add(self, composite: Composite) -> None:
        columns = self._columns(composite)
        self.connection.execute(composites.insert().values(kb_id=self.kb_id, **columns))
        self.update(composite.name, composite, whole=True)

    def update(self, name: str, composite: Composite, *, whole: bool = False) -> None:
        """Unless `whole`, its combinations stay as they are."""
        own = self._row(name).id
        self.connection.execute(
            composites.update().where(composites.c.id == own).values(self._columns(composite))
        )
        parts = {
            composite_rules: [
                {"name_hash": key_hash(r.name), **r._asdict()} for r in composite.rules
            ]
        }
        if whole:
            texts = (json.dumps(cells, ensure_ascii=False) for cells in composite.combinations)
            parts[combinations] = [{"position": n, "cells": text} for n, text in enumerate(texts)]
        for table, found in parts.items():
            self.connection.execute(table.delete().where(table.c.composite_id == own))
            rows.insert(self.connection, table, [row | {"composite_id": own} for row in found])

    def delete(self, name: str) -> None:
        own = self._row(name).id
        for table in composite_rules, combinations:
            self.connection.execute(table.delete().where(table.c.composite_id == own))
        self.connection.execute(composites.delete().where(composites.c.id == own))

    def _row(self, name: str) -> "sa.Row[*tuple[Any, ...]]":
        own = composites.c.kb_id == self.kb_id, composites.c.name_hash == key_hash(name)
        if row := self.connection.execute(composites.select().where(*own)).first():
            return row
        raise not_found("composite domain", name, self.names(), self.kb_name)

    def _columns(self, composite: Composite) -> dict[str, Any]:
        return {
            "name": composite.name,
            "name_hash": key_hash(composite.name),
            "description": composite.description,
            "delimiter": composite.delimiter,
            "members": json.dumps(composite.members, ensure_ascii=False),
        }
