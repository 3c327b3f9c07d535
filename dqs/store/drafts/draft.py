"""Reading and editing the draft of one knowledge base."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import sqlalchemy as sa

from dqs.errors import ConflictError, not_found, quoted
from dqs.knowledge.composites import with_member
from dqs.knowledge.history.deltas import BASE, BOOKKEEPING
from dqs.knowledge.parts.part import snapshot_of
from dqs.knowledge.parts.table import DOMAINS
from dqs.knowledge.records import Composite, Domain, KnowledgeBase, Settings
from dqs.knowledge.rules import recheck
from dqs.store import schema
from dqs.store.drafts.composites import CompositeRows
from dqs.store.drafts.domains import DomainRow
from dqs.store.drafts.exclusions import ExclusionRows
from dqs.store.drafts.journal import Journal, journal_of
from dqs.store.drafts.policies import PolicyRows
from dqs.store.drafts.queue import offers
from dqs.store.drafts.queue.decisions import DecisionLog
from dqs.store.drafts.queue.listing import Queue
from dqs.store.drafts.summary import checksum_of
from dqs.store.drafts.unlisted import STATE
from dqs.store.history.entries import History
from dqs.store.pairs import PairRows
from dqs.store.rows import Condition, Edit
from dqs.store.schema import key_hash

PARKED = "candidates"  # in a delta's bookkeeping, the ticket of a deleted domain's candidates


@dataclass(frozen=True)
class Draft:
    """The draft of a knowledge base, inside a transaction. Nothing is loaded until it is asked for.

    `edits` goes up each time the draft is locked for writing, so it tells one state from another.
    """

    connection: sa.Connection
    id: int
    name: str
    description: str
    edits: int

    @property
    def label(self) -> str:
        """The name by which a user asks for this draft."""
        return f"{self.name}@draft"

    @property
    def composites(self) -> CompositeRows:
        """The draft's composite domains."""
        return CompositeRows(self.connection, self.id, self.name)

    @property
    def policies(self) -> PolicyRows:
        """The draft's match policies."""
        return PolicyRows(self.connection, self.id, self.name)

    @property
    def queue(self) -> Queue:
        """The candidates that wait for review."""
        return Queue(self.connection, self.id)

    @property
    def decisions(self) -> DecisionLog:
        """The log of decisions on candidates."""
        return DecisionLog(self.connection, self.id)

    @property
    def pairs(self) -> PairRows:
        """The decisions on pairs of records."""
        return PairRows(self.connection, self.id, self.name)

    @property
    def history(self) -> History:
        """The edits that the draft has had."""
        return History(self.connection, self.id)

    @property
    def journal(self) -> Journal:
        """What the edit that is under way has done so far."""
        return journal_of(self.connection)

    def load(self) -> KnowledgeBase:
        """Load the whole draft."""
        return KnowledgeBase(
            description=self.description,
            domains=tuple(row.load() for row in self.domains()),
            label=self.label,
            exclusions=self.exclusions(),
            composites=tuple(map(self.composites.load, self.composites.names())),
            policies=self.policies.load_all(),
        )

    def replace(self, kb: KnowledgeBase) -> None:
        """Make the draft a copy of `kb`. The candidates and the decisions stay."""
        self.policies.clear()
        for name in self.composites.names():
            self.composites.delete(name)
        wanted = {domain.name: domain for domain in kb.domains}
        staying = {}
        for row in self.domains():
            if row.name in wanted and _holds(row, wanted[row.name]):
                staying[row.name] = row
            else:
                self.delete_domain(row)
        self.describe(kb.description)
        # The queue need not follow these, since each domain's part is refreshed below.
        self._exclusions.remove(self.exclusions())
        self._exclusions.add(kb.exclusions)
        for domain in kb.domains:
            if domain.name in staying:
                staying[domain.name].queue.refresh_all()
            (staying.get(domain.name) or self.add_domain(domain)).unlisted.settle()
        for composite in kb.composites:
            self.add_composite(composite)
        for policy in kb.policies:
            self.policies.add(policy)

    def describe(self, description: str) -> None:
        """Set the knowledge base's description."""
        before, after = KnowledgeBase(self.description), KnowledgeBase(description)
        self.journal.changes.replaced(BASE, before, after)
        table = schema.knowledge_bases
        self.connection.execute(
            table.update().where(table.c.id == self.id).values(description=description)
        )

    def rebuild_derived_columns(self) -> None:
        """Compute again all that is stored only to make look-ups quick. No content changes."""
        offers.rebuild_lookup_columns(self.connection, self.id)
        domains = schema.domains.update().where(schema.domains.c.kb_id == self.id)
        self.connection.execute(domains.values(open_candidates=0))
        for row in self.domains():
            row.rebuild_derived_columns()

    def domains(self) -> list[DomainRow]:
        """Return all domains, in the order of their names."""
        return self._domains_where(sa.true())

    def domain(self, name: str) -> DomainRow:
        """Return the domain of that name, or fail with the names that there are."""
        if row := self.find_domain(name):
            return row
        self.journal.rely_on(name)
        raise not_found("domain", name, (row.name for row in self.domains()), self.name)

    def find_domain(self, name: str) -> DomainRow | None:
        """Return the domain of that name, if there is one."""
        rows = self._domains_where(schema.domains.c.name_hash == key_hash(name))
        return rows[0] if rows else None

    def add_domain(self, domain: Domain, *, ticket: str | None = None) -> DomainRow:
        """Add a domain with all of its content, and the candidates that have this ticket."""
        self.refuse_taken(domain.name)
        self.journal.changes.replaced(DOMAINS.field, None, Domain(domain.name, domain.settings))
        delta = self.journal.of_domain(domain.name)
        delta.note(BOOKKEEPING, {STATE: (None, None), PARKED: (ticket, None)})
        if ticket:
            self.queue.unpark(ticket, domain.name)
        columns = _domain_columns(domain.name, domain.settings)
        self.connection.execute(schema.domains.insert().values(kb_id=self.id, **columns))
        row = self.domain(domain.name)
        row.fill(domain)
        return row

    def update_domain(self, row: DomainRow, name: str, settings: Settings) -> None:
        """Give a domain this name and these settings, unless a rule would no longer hold."""
        self.refuse_taken(name, but=row.name)
        row.report_behaviour()
        before, after = Domain(row.name, row.settings), Domain(name, settings)
        self.journal.changes.replaced(DOMAINS.field, before, after)
        update = schema.domains.update().where(schema.domains.c.id == row.id)
        self.connection.execute(update.values(_domain_columns(name, settings)))
        recheck(row.rules(), settings)
        if name != row.name:
            self.queue.rename_domain(row.name, name)
            self.policies.rename_domain(row.name, name)
        for composite in self.composites_with(row):
            edited = with_member(composite, row.name, name)
            member_settings = {member: self.domain(member).settings for member in edited.members}
            recheck(edited.rules, member_settings)
            self.composites.update(composite.name, edited)
        if settings.case_sensitive != row.settings.case_sensitive:
            replace(row, name=name, settings=settings).rekey()

    def delete_domain(self, row: DomainRow, *, ticket: str | None = None) -> None:
        """Delete a domain, unless it is a member of a composite domain or a policy maps to it.

        Its candidates wait for the next domain of its name, or with a `ticket` only for an undo.
        """
        self.policies.refuse_mapped(row.name)
        if composites := self.composites_with(row):
            raise ConflictError(
                f"{row.name} is a member of {composites[0].name}.", remedy="Delete that first."
            )
        row.delete()
        if ticket:
            self.queue.park(row.name, ticket)
            delta = self.journal.changes.of(DOMAINS.field, row.name, None)
            delta.note(BOOKKEEPING, {PARKED: (None, ticket)})

    def composites_with(self, row: DomainRow) -> list[Composite]:
        """Load the composite domains of which a domain is a member, without their combinations."""
        composites = [self.composites.load(name, whole=False) for name in self.composites.names()]
        return [composite for composite in composites if row.name in composite.members]

    def is_composite(self, name: str) -> bool:
        """Tell whether this is the name of a composite domain."""
        return key_hash(name) in map(key_hash, self.composites.names())

    def add_composite(self, composite: Composite) -> None:
        """Add a composite domain with all of its content."""
        self.refuse_taken(composite.name)
        self.composites.add(composite)

    def refuse_taken(self, name: str, but: str | None = None) -> None:
        """Fail if a domain or a composite domain has this name, unless it is the one called `but`.

        The two kinds share their names, since a column can be mapped to either.
        """
        for table in schema.domains, schema.composites:
            named = table.c.kb_id == self.id, table.c.name_hash == key_hash(name)
            taken = self.connection.scalar(sa.select(table.c.name).where(*named))
            if taken not in (None, but):
                raise ConflictError(f"{self.name} already has a domain {quoted(taken)}.")

    def exclusions(self) -> tuple[str, ...]:
        """Load the excluded terms, in order."""
        return self._exclusions.load()

    def exclusions_among(self, terms: Collection[str]) -> list[str]:
        """Return those of the terms that are exclusions, in any case."""
        return list(self._exclusions.stored_spellings(terms))

    def add_exclusions(self, terms: Sequence[str]) -> Edit:
        """Exclude terms, and close the candidates that hold them."""
        added = self._exclusions.add(terms)
        self._refresh_queue(self.queue.values_holding(added, is_open=True))
        return Edit(added=len(added))

    def remove_exclusions(self, terms: Sequence[str]) -> Edit:
        """Stop excluding terms, and reopen the candidates that only they had closed."""
        spellings = self._exclusions.stored_spellings(terms)
        if missing := [term for term in terms if term not in spellings]:
            raise not_found("exclusion", missing[0], self.exclusions(), self.name)
        removed = set(spellings.values())
        self._exclusions.remove(removed)
        self._refresh_queue(self.queue.values_holding(removed, is_open=False))
        return Edit(removed=len(removed))

    @property
    def _exclusions(self) -> ExclusionRows:
        return ExclusionRows(self.connection, self.id)

    def _refresh_queue(self, values_by_domain: dict[str, list[str]]) -> None:
        for name, values in values_by_domain.items():
            if row := self.find_domain(name):
                row.queue.refresh(values)

    def _domains_where(self, condition: Condition) -> list[DomainRow]:
        query = schema.domains.select().where(schema.domains.c.kb_id == self.id, condition)
        domains = []
        for row in self.connection.execute(query).mappings():
            settings = Settings(**{field.name: row[field.name] for field in fields(Settings)})
            domains.append(
                DomainRow(
                    self.connection, self.id, id=row["id"], name=row["name"], settings=settings
                )
            )
        return sorted(domains, key=lambda domain: domain.name)


def _holds(row: DomainRow, domain: Domain) -> bool:
    """Tell whether a stored domain has just this content, without loading its values."""
    outline = replace(domain, values=(), rejections=())
    if snapshot_of(row.outline(), DOMAINS.parts) != snapshot_of(outline, DOMAINS.parts):
        return False
    return row.summary.checksum() == checksum_of(domain.values) ^ checksum_of(domain.rejections)


def _domain_columns(name: str, settings: Settings) -> dict[str, Any]:
    return {"name": name, "name_hash": key_hash(name), **asdict(settings)}
