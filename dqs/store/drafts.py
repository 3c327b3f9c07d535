"""The draft of one knowledge base, as rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import sqlalchemy as sa

from dqs.errors import ConflictError, not_found, quoted
from dqs.knowledge.composites import with_member
from dqs.knowledge.records import Composite, Domain, KnowledgeBase, Settings
from dqs.knowledge.rules import recheck
from dqs.store import schema
from dqs.store.composites import Composites
from dqs.store.domains import DomainRow
from dqs.store.queue import Queue
from dqs.store.rows import Edit, chunks, insert
from dqs.store.schema import key_hash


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
        domains = tuple(row.load() for row in self.domains())
        composites = tuple(map(self.composites.load, self.composites.names()))
        label = f"{self.name}@draft"
        return KnowledgeBase(self.description, domains, label, self.exclusions(), composites)

    def replace(self, kb: KnowledgeBase) -> None:
        """Make the draft a copy of `kb`."""
        for name in self.composites.names():
            self.composites.delete(name)
        for row in self.domains():
            self.delete_domain(row)
        self.describe(kb.description)
        self.remove_exclusions(self.exclusions())
        self.add_exclusions(kb.exclusions)
        for domain in kb.domains:
            self.add_domain(domain).unlisted.settle()
            self.queue.rekey(domain.name, domain.settings.case_sensitive)
        for composite in kb.composites:
            self.add_composite(composite)

    def is_composite(self, name: str) -> bool:
        return key_hash(name) in map(key_hash, self.composites.names())

    def add_composite(self, composite: Composite) -> None:
        self.refuse_taken(composite.name)
        self.composites.add(composite)

    def refuse_taken(self, name: str, but: str | None = None) -> None:
        """Domains and composite domains share their names, since --map takes either."""
        for table in schema.domains, schema.composites:
            named = table.c.kb_id == self.id, table.c.name_hash == key_hash(name)
            taken = self.connection.scalar(sa.select(table.c.name).where(*named))
            if taken not in (None, but):
                raise ConflictError(f"{self.name} already has a domain {quoted(taken)}.")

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
        if rows := self._domains(schema.domains.c.name_hash == key_hash(name)):
            return rows[0]
        raise not_found("domain", name, (row.name for row in self.domains()), self.name)

    def add_domain(self, domain: Domain) -> DomainRow:
        columns = self._domain_columns(domain.name, domain.settings, None)
        self.connection.execute(schema.domains.insert().values(kb_id=self.id, **columns))
        row = self.domain(domain.name)
        row.fill(domain)
        return row

    def update_domain(self, row: DomainRow, name: str, settings: Settings) -> None:
        columns = self._domain_columns(name, settings, row)
        table = schema.domains
        self.connection.execute(table.update().where(table.c.id == row.id).values(columns))
        recheck(row.rules(), settings)
        self.queue.rename_domain(row.name, name)
        for composite in self._composites_with(row):
            edited = with_member(composite, row.name, name)
            recheck(edited.rules, {m: self.domain(m).settings for m in edited.members})
            self.composites.update(composite.name, edited)
        if settings.case_sensitive != row.settings.case_sensitive:
            replace(row, settings=settings).rekey()
            self.queue.rekey(name, settings.case_sensitive)

    def delete_domain(self, row: DomainRow) -> None:
        for composite in self._composites_with(row):
            raise ConflictError(f"{row.name} is a member of {composite.name}. Delete that first.")
        row.empty()
        self.connection.execute(schema.domains.delete().where(schema.domains.c.id == row.id))

    def _composites_with(self, row: DomainRow) -> list[Composite]:
        found = (self.composites.load(name, whole=False) for name in self.composites.names())
        return [composite for composite in found if row.name in composite.members]

    def domains(self) -> list[DomainRow]:
        return self._domains()

    def _domains(self, *conditions: sa.ColumnElement[bool]) -> list[DomainRow]:
        query = schema.domains.select().where(schema.domains.c.kb_id == self.id, *conditions)
        rows = self.connection.execute(query).mappings()
        names = [field.name for field in fields(Settings)]
        return [
            DomainRow(self.connection, r["id"], r["name"], Settings(**{n: r[n] for n in names}))
            for r in sorted(rows, key=lambda r: str(r["name"]))
        ]

    def _domain_columns(
        self, name: str, settings: Settings, own: DomainRow | None
    ) -> dict[str, Any]:
        self.refuse_taken(name, but=own.name if own else None)
        return {"name": name, "name_hash": key_hash(name), **asdict(settings)}
