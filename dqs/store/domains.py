"""What one domain of a draft holds, as rows."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from dqs.knowledge.groups import Groups
from dqs.knowledge.records import Domain, Kind, Relation, Rule, Settings, Value
from dqs.knowledge.relations import Relations
from dqs.store import schema
from dqs.store.rows import MOST_PARAMETERS, Edit, chunks, insert
from dqs.store.schema import key_hash
from dqs.store.unlisted import Unlisted

_KINDS = {kind.value: kind for kind in Kind}

Rejections = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class DomainRow:
    connection: sa.Connection
    id: int
    name: str
    settings: Settings

    @property
    def unlisted(self) -> Unlisted:
        return Unlisted(self.connection, self.id, self.name, self.settings)

    def load(self) -> Domain:
        values = tuple(self._values().values())
        return replace(self.outline(), values=values, rejections=self.rejections())

    def outline(self) -> Domain:
        """The domain without its values."""
        settings = self.unlisted.settings_in_effect()
        return Domain(self.name, settings, (), self._relations(), self.rules())

    def fill(self, domain: Domain) -> None:
        groups = Groups(domain.values, self.settings.case_sensitive)
        self._replace(schema.values, self._value_rows(groups))
        self._set_relations(domain.relations)
        self.set_rules(domain.rules)
        self.edit_rejections(add=domain.rejections)

    def empty(self) -> None:
        for table in schema.rules, schema.rejections, schema.values, schema.relations:
            self._replace(table, [])

    def rekey(self) -> None:
        """After a change of `case_sensitive`, on which the values' keys depend."""
        groups = Groups.checked(self._values().values(), self.settings.case_sensitive)
        self._replace(schema.values, self._value_rows(groups))

    def rules(self) -> tuple[Rule, ...]:
        found = self.connection.execute(self._select(schema.rules, *Rule._fields))
        return tuple(sorted(Rule(*row) for row in found))

    def set_rules(self, rules: Sequence[Rule]) -> None:
        self._replace(schema.rules, [{"name_hash": key_hash(r.name), **r._asdict()} for r in rules])

    def rejections(self) -> tuple[tuple[str, str], ...]:
        found = self.connection.execute(self._select(schema.rejections, "text", "target"))
        return tuple(sorted((text, target) for text, target in found))

    def edit_rejections(self, add: Rejections = (), remove: Rejections = ()) -> None:
        if not (add or remove):
            return
        pairs = (*add, *self.rejections())
        kept = {(key_hash(text), key_hash(of)): (text, of) for text, of in pairs}
        for text, of in remove:
            kept.pop((key_hash(text), key_hash(of)), None)
        names = "key_hash", "target_hash", "text", "target"
        rows = [dict(zip(names, (*hashes, *pair), strict=True)) for hashes, pair in kept.items()]
        self._replace(schema.rejections, rows)

    @contextmanager
    def editing_values(
        self, spellings: Sequence[str] | None, *, makes_list: bool = True
    ) -> Iterator[tuple[Groups, Edit]]:
        """The groups that hold these spellings, or all, whose changes are stored afterwards.

        Unless `makes_list`, a first leading value never turns the domain into a list to be in.
        """
        before, unknown_before = self._values(spellings), self.unlisted.by_content()
        groups, edit = Groups(before.values(), self.settings.case_sensitive), Edit()
        was = {value.text: (value, groups.head(value)) for value in groups}
        yield groups, edit
        same = {v.text for v in groups if was.get(v.text) == (v, groups.head(v))}
        stale = {hashed for hashed, value in before.items() if value.text not in same}
        fresh = self._value_rows(groups, skip=same)
        table = schema.values
        for hashes in chunks(sorted(stale)):
            self.connection.execute(
                table.delete().where(table.c.domain_id == self.id, table.c.key_hash.in_(hashes))
            )
        self._insert(table, fresh)
        edit.changed = sum(fields["key_hash"] in stale for fields in fresh)
        edit.added, edit.removed = len(fresh) - edit.changed, len(stale) - edit.changed
        edit.notes += self.unlisted.follow_values(unknown_before, makes_list)

    @contextmanager
    def editing_relations(self) -> Iterator[tuple[Relations, Edit]]:
        before = self._relations()
        relations, edit = Relations(before), Edit()
        yield relations, edit
        relations.check()
        after = set(relations)
        self._set_relations(sorted(after))
        edit.added, edit.removed = len(after - set(before)), len(set(before) - after)
        if after and not before:
            edit.notes += self.unlisted.notes()

    def _values(self, spellings: Sequence[str] | None = None) -> dict[str, Value]:
        table = schema.values
        query = self._select(table, "key_hash", "text", "kind", "target")
        if spellings is not None and len(spellings) <= MOST_PARAMETERS:
            hashes = [key_hash(text, self.settings.case_sensitive) for text in spellings]
            named = self._select(table, "group_hash").where(table.c.key_hash.in_(hashes))
            query = query.where(table.c.group_hash.in_(self.connection.scalars(named).all()))
        rows = self.connection.execute(query).all()
        return {hashed: Value(text, _KINDS[kind], target) for hashed, text, kind, target in rows}

    def _value_rows(self, groups: Groups, skip: Collection[str] = ()) -> list[dict[str, Any]]:
        rows = []
        for value in groups:
            if value.text in skip:
                continue
            own = key_hash(value.text, self.settings.case_sensitive)
            head = value.target and key_hash(groups.head(value), self.settings.case_sensitive)
            rows.append(
                {
                    "key_hash": own,
                    "group_hash": head or own,
                    "text": value.text,
                    "kind": value.kind.value,
                    "target": value.target,
                }
            )
        # In the order of the primary key, its index is filled page by page.
        return sorted(rows, key=lambda fields: str(fields["key_hash"]))

    def _relations(self) -> tuple[Relation, ...]:
        found = self.connection.execute(self._select(schema.relations, *Relation._fields))
        return tuple(sorted(Relation(*row) for row in found))

    def _set_relations(self, relations: Sequence[Relation]) -> None:
        rows = [{"key_hash": key_hash(each.term), **each._asdict()} for each in relations]
        self._replace(schema.relations, rows)

    def _select(self, table: sa.Table, *names: str) -> "sa.Select[*tuple[Any, ...]]":
        return sa.select(*table.c[names]).where(table.c.domain_id == self.id)

    def _replace(self, table: sa.Table, rows: list[dict[str, Any]]) -> None:
        self.connection.execute(table.delete().where(table.c.domain_id == self.id))
        self._insert(table, rows)

    def _insert(self, table: sa.Table, rows: list[dict[str, Any]]) -> None:
        for row in rows:
            row["domain_id"] = self.id
        insert(self.connection, table, rows)
