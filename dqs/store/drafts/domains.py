"""Reading and editing one domain of a draft."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from dqs.knowledge.history.deltas import BOOKKEEPING
from dqs.knowledge.parts.table import DOMAINS
from dqs.knowledge.records import Domain, Kind, Relation, Rewrite, Rule, Settings, Value
from dqs.knowledge.relations import Relations
from dqs.knowledge.value_edits import Groups
from dqs.store import schema
from dqs.store.drafts.journal import journal_of
from dqs.store.drafts.queue import offers
from dqs.store.drafts.queue.listing import Queue
from dqs.store.drafts.queue.places import DomainQueue
from dqs.store.drafts.rejections import Guess, RejectionRows
from dqs.store.drafts.summary import Summary
from dqs.store.drafts.unlisted import STATE, UnlistedPolicy
from dqs.store.drafts.values import ValueRows
from dqs.store.rows import Edit, Query, execute_among, insert, select_among
from dqs.store.schema import key_hash


@dataclass(frozen=True)
class DomainRow:
    """One domain of a draft, inside a transaction.

    Edit its values and rejections through the methods here, which keep the review queue in step
    and report to the journal.
    """

    connection: sa.Connection
    kb_id: int
    id: int
    name: str
    settings: Settings

    @property
    def values(self) -> ValueRows:
        """The domain's values, to look up, search or page through."""
        return ValueRows(self.connection, self.id, self.settings.case_sensitive)

    @property
    def summary(self) -> Summary:
        """The domain's counts and checksum."""
        return Summary(self.connection, self.id)

    @property
    def queue(self) -> DomainQueue:
        """The domain's part of the review queue."""
        return DomainQueue(self.connection, self.kb_id, self.name, self.values)

    @property
    def unlisted(self) -> UnlistedPolicy:
        """What the domain does with values outside its list."""
        return UnlistedPolicy(self.connection, self.id, self.name, self.settings)

    def load(self) -> Domain:
        """Load the whole domain."""
        values = tuple(self.values.load().values())
        return replace(self.outline(), values=values, rejections=self.rejections())

    def outline(self, *, with_relations: bool = True) -> Domain:
        """Load the domain without its values and rejected guesses."""
        return Domain(
            name=self.name,
            settings=self.unlisted.settings_in_effect(),
            relations=self.relations() if with_relations else (),
            rules=self.rules(),
            rewrites=self.rewrites(),
        )

    def fill(self, domain: Domain) -> None:
        """Store the content of a domain in this one, which is empty."""
        groups = Groups(domain.values, self.settings.case_sensitive)
        self.values.add(list(groups), groups)
        self._report("values", (), tuple(groups))
        self.set_checks(domain)
        if domain.rejections:
            added = RejectionRows(self.connection, self.id).add(domain.rejections)
            self._report("rejections", (), added)
        self._requeue()

    def set_checks(self, domain: Domain) -> None:
        """Replace the domain's relations, rules and rewrites with those of another."""
        self._replace_relations(self.relations(), domain.relations)
        self.set_rules(domain.rules)
        self.set_rewrites(domain.rewrites)

    def report_behaviour(self) -> None:
        """Tell the journal what the domain does with unlisted values, before its first change."""
        delta = journal_of(self.connection).of_domain(self.name)
        if STATE not in delta.parts.get(BOOKKEEPING, {}):
            delta.note(BOOKKEEPING, {STATE: (self.unlisted.state(), None)})

    def delete(self) -> None:
        """Delete the domain. Its candidates are closed, and reopen if a restore brings it back."""
        journal = journal_of(self.connection)
        if journal.is_kept:
            self.report_behaviour()
            stored = replace(self.load(), settings=self.settings)
            journal.changes.replaced(DOMAINS.field, stored, None)
        self.queue.close_all()
        checks = schema.rewrites, schema.rules, schema.relations
        for table in *checks, schema.rejections, schema.values:
            self._replace_rows(table, [])
        self.connection.execute(schema.domains.delete().where(schema.domains.c.id == self.id))

    def rekey(self) -> None:
        """Store the values again after a change of `case_sensitive`, on which their keys depend."""
        stored = self.values.load()
        groups = Groups.checked(stored.values(), self.settings.case_sensitive)
        self.values.remove(stored)
        self.values.add(list(groups), groups)
        self._requeue()

    def rebuild_derived_columns(self) -> None:
        """Compute the domain's keys, summary and queue again from its content."""
        self.values.rebuild_keys()
        self.summary.clear()
        self.summary.follow_values(added=self.values.load().values())
        self.summary.follow_rejections(self.rejections())
        self._requeue()

    def rules(self) -> tuple[Rule, ...]:
        """Load the domain's rules, in order."""
        rows = self.connection.execute(self._select(schema.rules, *Rule._fields))
        return tuple(sorted(Rule(*row) for row in rows))

    def set_rules(self, rules: Sequence[Rule]) -> None:
        """Replace the domain's rules."""
        self._report("rules", self.rules(), rules)
        rows = [{"name_hash": key_hash(rule.name), **rule._asdict()} for rule in rules]
        self._replace_rows(schema.rules, rows)

    def rewrites(self) -> tuple[Rewrite, ...]:
        """Load the domain's rewrites, in the order in which they run."""
        query = self._select(schema.rewrites, *Rewrite._fields).order_by(schema.rewrites.c.position)
        return tuple(Rewrite(*row) for row in self.connection.execute(query))

    def set_rewrites(self, rewrites: Sequence[Rewrite]) -> None:
        """Replace the domain's rewrites."""
        self._report("rewrites", self.rewrites(), tuple(rewrites))
        rows = [
            {"position": position, **rewrite._asdict()} for position, rewrite in enumerate(rewrites)
        ]
        self._replace_rows(schema.rewrites, rows)

    def relations(self) -> tuple[Relation, ...]:
        """Load the domain's term relations, in order."""
        rows = self.connection.execute(self._select(schema.relations, *Relation._fields))
        return tuple(sorted(map(Relation._make, rows.all())))

    def page_of_relations(self, offset: int, limit: int) -> tuple[int, list[Relation]]:
        """Count the term relations, and load some in alphabetical order."""
        terms = self.connection.scalars(self._select(schema.relations, "term")).all()
        shown = sorted(terms, key=str.casefold)[offset : offset + limit]
        query = self._select(schema.relations, *Relation._fields)
        hashes = [key_hash(term) for term in shown]
        rows = select_among(self.connection, query, schema.relations.c.key_hash, hashes)
        return len(terms), sorted(map(Relation._make, rows), key=lambda row: row.term.casefold())

    def rejections(self) -> tuple[Guess, ...]:
        """Load the domain's rejected guesses, in order."""
        return RejectionRows(self.connection, self.id).load()

    def edit_rejections(self, add: Sequence[Guess] = (), remove: Sequence[Guess] = ()) -> None:
        """Store some guesses as rejected, and lift the rejection of others."""
        if not (add or remove):
            return
        rejections = RejectionRows(self.connection, self.id)
        self._report("rejections", (), rejections.add(add))
        self._report("rejections", rejections.remove(remove), ())
        self.queue.refresh({text for text, _ in (*add, *remove)})

    @contextmanager
    def editing_values(
        self, spellings: Collection[str] | None, *, makes_list: bool = True
    ) -> Iterator[tuple[Groups, Edit]]:
        """Lend out the groups that hold these spellings, or all, and store the changes afterwards.

        If `makes_list` is off, a first leading value does not turn the domain into a list that
        other values have to be in.
        """
        stored = self.values.load(spellings)
        unknown_before = self.unlisted.by_content()
        groups = Groups(stored.values(), self.settings.case_sensitive)
        heads_before = {value: groups.head(value) for value in groups}
        edit = Edit()
        named = [(groups.get(text) or Value(text, Kind.LEADING)).text for text in spellings or ()]
        journal_of(self.connection).rely_on(self.name, "values", named)
        yield groups, edit
        # A value's row also names its group, so it changes when the value gets another head.
        unchanged = {value for value in groups if heads_before.get(value) == groups.head(value)}
        stale = {hashed: value for hashed, value in stored.items() if value not in unchanged}
        fresh = [value for value in groups if value not in unchanged]
        if self.summary.value_counts()[Kind.LEADING] <= len(stale):  # a list may begin or end
            self.report_behaviour()
        self._report("values", stale.values(), fresh)
        self.values.remove(stale)
        fresh_hashes = self.values.add(fresh, groups)
        self.queue.refresh([value.text for value in (*stale.values(), *fresh)])
        if spellings is not None:
            self._follow_new_leader(stale.values(), fresh)
        edit.changed = len(fresh_hashes & stale.keys())
        edit.added = len(fresh) - edit.changed
        edit.removed = len(stale) - edit.changed
        edit.notes += self.unlisted.follow_values(unknown_before, makes_list)

    @contextmanager
    def editing_relations(self) -> Iterator[tuple[Relations, Edit]]:
        """Lend out the domain's term relations, and store the changes afterwards."""
        before = self.relations()
        relations = Relations(before)
        edit = Edit()
        yield relations, edit
        relations.check()
        edit.added, edit.removed = self._replace_relations(before, relations)
        if edit.added and not before:
            edit.notes += self.unlisted.notes()

    def _follow_new_leader(self, stale: Iterable[Value], fresh: Iterable[Value]) -> None:
        """Move candidates to a leading value that replaces another, as in a rename or its undo."""
        before = {value.text for value in stale if value.kind is Kind.LEADING}
        after = {value.text for value in fresh if value.kind is Kind.LEADING}
        if len(before - after) == len(after - before) == 1:
            [old], [new] = before - after, after - before
            offers.retarget(self.queue, old, new)

    def _requeue(self) -> None:
        """Fit the candidates to a domain whose content and settings may all have changed."""
        if self.queue.is_empty():
            return
        # An earlier domain of this name may have left candidates, under another use of capitals.
        Queue(self.connection, self.kb_id).rename_domain(self.name, self.name)
        offers.rekey(self.queue)
        self.queue.refresh_all()

    def _replace_relations(
        self, old: Iterable[Relation], new: Iterable[Relation]
    ) -> tuple[int, int]:
        """Store only what differs between two lists. Return how many were added and removed."""
        before, after = set(old), set(new)
        added, removed = sorted(after - before), sorted(before - after)
        self._report("relations", removed, added)
        table = schema.relations
        delete = table.delete().where(table.c.domain_id == self.id)
        hashes = [key_hash(relation.term) for relation in removed]
        execute_among(self.connection, delete, table.c.key_hash, hashes)
        rows = [
            {"domain_id": self.id, "key_hash": key_hash(relation.term), **relation._asdict()}
            for relation in added
        ]
        insert(self.connection, table, rows)
        return len(added), len(removed)

    def _report(self, part: str, old: Any, new: Any) -> None:
        """Tell the journal that some content of a part is about to replace some other."""
        if old or new:
            if part not in ("values", "rejections"):
                self.report_behaviour()
            blank = Domain(self.name)
            before, after = replace(blank, **{part: old}), replace(blank, **{part: new})
            journal_of(self.connection).changes.replaced(DOMAINS.field, before, after)

    def _select(self, table: sa.Table, *columns: str) -> Query:
        return sa.select(*table.c[columns]).where(table.c.domain_id == self.id)

    def _replace_rows(self, table: sa.Table, rows: list[dict[str, Any]]) -> None:
        """Replace the domain's rows in one table."""
        self.connection.execute(table.delete().where(table.c.domain_id == self.id))
        insert(self.connection, table, [{"domain_id": self.id, **row} for row in rows])
