"""The draft of one knowledge base, as rows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import sqlalchemy as sa

from dqs.errors import ConflictError, not_found, quoted
from dqs.knowledge.composites import with_member
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import (
    Composite,
    Domain,
    Kind,
    KnowledgeBase,
    Relation,
    Rule,
    Settings,
    Value,
)
from dqs.knowledge.relations import Relations
from dqs.knowledge.rules import recheck
from dqs.store import schema
from dqs.store.composites import Composites
from dqs.store.queue import Queue
from dqs.store.rows import MOST_PARAMETERS, Edit, chunks, insert
from dqs.store.schema import key_hash

_KINDS = {kind.value: kind for kind in Kind}


@dataclass(frozen=True)
class DomainRow:
    id: int
    name: str
    settings: Settings


@dataclass(frozen=True)
class Draft:
    connection: sa.Connection
    id: int
    name: str
    description: str
    edits: int

    @property
    def composites(self) -> Composites:
        return Composites(self.connection, self.id, self.name)

    @property
    def queue(self) -> Queue:
        return Queue(self.connection, self.id)

    def load(self) -> KnowledgeBase:
        domains = tuple(self.load_domain(row) for row in self.domains())
        composites = tuple(map(self.composites.load, self.composites.names()))
        label = f"{self.name}@draft"
        return KnowledgeBase(self.description, domains, label, self.exclusions(), composites)

    def load_domain(self, row: DomainRow) -> Domain:
        values = tuple(self._values(row).values())
        return Domain(
            row.name,
            row.settings,
            values,
            self._relations(row),
            self.rules(row),
            self.rejections(row),
        )

    def outline(self, row: DomainRow) -> Domain:
        """The domain without its values."""
        return Domain(row.name, row.settings, (), self._relations(row), self.rules(row))

    def replace(self, kb: KnowledgeBase) -> None:
        for name in self.composites.names():
            self.composites.delete(name)
        for row in self.domains():
            self.delete_domain(row)
        self.describe(kb.description)
        self.remove_exclusions(self.exclusions())
        self.add_exclusions(kb.exclusions)
        for domain in kb.domains:
            self.add_domain(domain)
        for composite in kb.composites:
            self.add_composite(composite)

    def is_composite(self, name: str) -> bool:
        return key_hash(name) in map(key_hash, self.composites.names())

    def add_composite(self, composite: Composite) -> None:
        self.refuse_taken(composite.name)
        self.composites.add(composite)

    def refuse_taken(self, name: str, but: str | None = None) -> None:
        """Domains and composite domains share their names, since --map takes either."""
        for taken in [*(row.name for row in self.domains()), *self.composites.names()]:
            if taken != but and key_hash(taken) == key_hash(name):
                raise ConflictError(f"{self.name} already has a domain {quoted(taken)}.")

    def rules(self, row: DomainRow) -> tuple[Rule, ...]:
        query = sa.select(*schema.rules.c["name", "text"]).where(schema.rules.c.domain_id == row.id)
        return tuple(sorted(Rule(*found) for found in self.connection.execute(query)))

    def rejections(self, row: DomainRow) -> tuple[tuple[str, str], ...]:
        table = schema.rejections
        query = sa.select(*table.c["text", "target"]).where(table.c.domain_id == row.id)
        return tuple(sorted((text, target) for text, target in self.connection.execute(query)))

    def edit_rejections(
        self,
        row: DomainRow,
        add: Sequence[tuple[str, str]] = (),
        remove: Sequence[tuple[str, str]] = (),
    ) -> None:
        if not (add or remove):
            return
        kept = {
            (key_hash(text), key_hash(of)): (text, of) for text, of in (*add, *self.rejections(row))
        }
        for text, of in remove:
            kept.pop((key_hash(text), key_hash(of)), None)
        names = "domain_id", "key_hash", "target_hash", "text", "target"
        rows = [dict(zip(names, (row.id, *k, *pair), strict=True)) for k, pair in kept.items()]
        self._clear(schema.rejections, row)
        insert(self.connection, schema.rejections, rows)

    def set_rules(self, row: DomainRow, rules: Sequence[Rule]) -> None:
        self._clear(schema.rules, row)
        rows = [{"domain_id": row.id, "name_hash": key_hash(r.name), **r._asdict()} for r in rules]
        insert(self.connection, schema.rules, rows)

    def describe(self, description: str) -> None:
        table = schema.knowledge_bases
        self.connection.execute(
            table.update().where(table.c.id == self.id).values(description=description)
        )

    def exclusions(self) -> tuple[str, ...]:
        table = schema.exclusions
        terms = self.connection.scalars(sa.select(table.c.term).where(table.c.kb_id == self.id))
        return tuple(sorted(terms))

    def add_exclusions(self, terms: Sequence[str]) -> Edit:
        new = {key_hash(term): term for term in reversed(terms)}
        for term in self.exclusions():
            new.pop(key_hash(term), None)
        rows = [{"kb_id": self.id, "key_hash": h, "term": term} for h, term in new.items()]
        insert(self.connection, schema.exclusions, rows)
        return Edit(added=len(rows))

    def remove_exclusions(self, terms: Sequence[str]) -> Edit:
        stored = {key_hash(term): term for term in self.exclusions()}
        for term in terms:
            if key_hash(term) not in stored:
                raise not_found("exclusion", term, stored.values(), self.name)
        table, hashes = schema.exclusions, sorted({key_hash(term) for term in terms})
        for chunk in chunks(hashes):
            self.connection.execute(
                table.delete().where(table.c.kb_id == self.id, table.c.key_hash.in_(chunk))
            )
        return Edit(removed=len(hashes))

    def domain(self, name: str) -> DomainRow:
        rows = self.domains()
        for row in rows:
            if key_hash(row.name) == key_hash(name):
                return row
        raise not_found("domain", name, (row.name for row in rows), self.name)

    def add_domain(self, domain: Domain) -> None:
        columns = self._domain_columns(domain.name, domain.settings, None)
        self.connection.execute(schema.domains.insert().values(kb_id=self.id, **columns))
        row = self.domain(domain.name)
        groups = Groups(domain.values, domain.settings.case_sensitive)
        insert(self.connection, schema.values, self._value_rows(row, groups))
        self._insert_relations(row, domain.relations)
        self.set_rules(row, domain.rules)
        self.edit_rejections(row, add=domain.rejections)

    def update_domain(self, row: DomainRow, name: str, settings: Settings) -> None:
        columns = self._domain_columns(name, settings, row)
        table = schema.domains
        self.connection.execute(table.update().where(table.c.id == row.id).values(columns))
        recheck(self.rules(row), settings)
        self.queue.rename_domain(row.name, name)
        for composite in self._composites_with(row):
            edited = with_member(composite, row.name, name)
            recheck(edited.rules, {m: self.domain(m).settings for m in edited.members})
            self.composites.update(composite.name, edited)
        if settings.case_sensitive != row.settings.case_sensitive:
            groups = Groups.checked(self._values(row).values(), settings.case_sensitive)
            self._clear(schema.values, row)
            insert(
                self.connection,
                schema.values,
                self._value_rows(DomainRow(row.id, name, settings), groups),
            )

    def keep_unlisted(self, row: DomainRow) -> None:
        """Keep a domain that has no list to be in that way, though it gets a leading value."""
        table = schema.values
        leading = table.select().where(
            table.c.domain_id == row.id, table.c.kind == Kind.LEADING.value
        )
        if row.settings.unknown or self.connection.execute(leading.limit(1)).first():
            return
        if self.outline(row).unknown == "correct":
            self.update_domain(row, row.name, replace(row.settings, unknown="correct"))

    def delete_domain(self, row: DomainRow) -> None:
        for composite in self._composites_with(row):
            raise ConflictError(f"{row.name} is a member of {composite.name}. Delete that first.")
        for table in schema.rules, schema.rejections, schema.values, schema.relations:
            self._clear(table, row)
        self.connection.execute(schema.domains.delete().where(schema.domains.c.id == row.id))

    @contextmanager
    def editing_values(
        self, row: DomainRow, spellings: Sequence[str] | None
    ) -> Iterator[tuple[Groups, Edit]]:
        """The groups that hold these spellings, or all, whose changes are stored afterwards."""
        before = self._values(row, spellings)
        groups, edit = Groups(before.values(), row.settings.case_sensitive), Edit()
        was = {value.text: (value, groups.head(value)) for value in groups}
        yield groups, edit
        same = {v.text for v in groups if was.get(v.text) == (v, groups.head(v))}
        stale = {hashed for hashed, value in before.items() if value.text not in same}
        fresh = self._value_rows(row, groups, skip=same)
        table = schema.values
        for hashes in chunks(sorted(stale)):
            self.connection.execute(
                table.delete().where(table.c.domain_id == row.id, table.c.key_hash.in_(hashes))
            )
        insert(self.connection, table, fresh)
        edit.changed = sum(fields["key_hash"] in stale for fields in fresh)
        edit.added, edit.removed = len(fresh) - edit.changed, len(stale) - edit.changed

    @contextmanager
    def editing_relations(self, row: DomainRow) -> Iterator[tuple[Relations, Edit]]:
        before = self._relations(row)
        relations, edit = Relations(before), Edit()
        yield relations, edit
        relations.check()
        after = set(relations)
        self._clear(schema.relations, row)
        self._insert_relations(row, sorted(after))
        edit.added, edit.removed = len(after - set(before)), len(set(before) - after)

    def _composites_with(self, row: DomainRow) -> list[Composite]:
        found = (self.composites.load(name, whole=False) for name in self.composites.names())
        return [composite for composite in found if row.name in composite.members]

    def domains(self) -> list[DomainRow]:
        table = schema.domains
        rows = self.connection.execute(table.select().where(table.c.kb_id == self.id)).mappings()
        return [
            DomainRow(r["id"], r["name"], Settings(**{f.name: r[f.name] for f in fields(Settings)}))
            for r in sorted(rows, key=lambda r: str(r["name"]))
        ]

    def _domain_columns(
        self, name: str, settings: Settings, own: DomainRow | None
    ) -> dict[str, Any]:
        self.refuse_taken(name, but=own.name if own else None)
        return {"name": name, "name_hash": key_hash(name), **asdict(settings)}

    def _values(self, row: DomainRow, spellings: Sequence[str] | None = None) -> dict[str, Value]:
        table = schema.values
        query = sa.select(*table.c["key_hash", "text", "kind", "target"])
        query = query.where(table.c.domain_id == row.id)
        if spellings is not None and len(spellings) <= MOST_PARAMETERS:
            hashes = [key_hash(text, row.settings.case_sensitive) for text in spellings]
            named = sa.select(table.c.group_hash).where(
                table.c.domain_id == row.id, table.c.key_hash.in_(hashes)
            )
            query = query.where(table.c.group_hash.in_(self.connection.scalars(named).all()))
        rows = self.connection.execute(query).all()
        return {hashed: Value(text, _KINDS[kind], target) for hashed, text, kind, target in rows}

    def _value_rows(
        self, row: DomainRow, groups: Groups, skip: set[str] | None = None
    ) -> list[dict[str, Any]]:
        rows = []
        for value in groups:
            if skip and value.text in skip:
                continue
            own = key_hash(value.text, row.settings.case_sensitive)
            head = value.target and key_hash(groups.head(value), row.settings.case_sensitive)
            rows.append(
                {
                    "domain_id": row.id,
                    "key_hash": own,
                    "group_hash": head or own,
                    "text": value.text,
                    "kind": value.kind.value,
                    "target": value.target,
                }
            )
        # In the order of the primary key, its index is filled page by page.
        return sorted(rows, key=lambda fields: str(fields["key_hash"]))

    def _relations(self, row: DomainRow) -> tuple[Relation, ...]:
        table = schema.relations
        query = sa.select(*table.c[Relation._fields]).where(table.c.domain_id == row.id)
        return tuple(sorted(Relation(*found) for found in self.connection.execute(query)))

    def _insert_relations(self, row: DomainRow, relations: Sequence[Relation]) -> None:
        rows = [
            {"domain_id": row.id, "key_hash": key_hash(relation.term), **relation._asdict()}
            for relation in relations
        ]
        insert(self.connection, schema.relations, rows)

    def _clear(self, table: sa.Table, row: DomainRow) -> None:
        self.connection.execute(table.delete().where(table.c.domain_id == row.id))
