"""Listing, counting and finding the open candidates of a knowledge base, across its domains."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import sqlalchemy as sa

from dqs.knowledge.candidates import Action, Candidate
from dqs.store.drafts.queue.filters import EVERY_CANDIDATE, Filter, Order, columns_of
from dqs.store.drafts.queue.places import IS_OPEN, IS_UNDECIDED, DomainQueue
from dqs.store.rows import Condition, Query, Row, paged, possible_ids, select_among
from dqs.store.schema import candidates, decisions, domains, key_hash, knowledge_bases
from dqs.store.searching import contains, search_key

_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")
_MOST_SEARCHES = 10  # with more exclusions, it is quicker to check every candidate
_MOST_RUNS = 4  # of an exclusion's letters or digits that are searched for


@dataclass(frozen=True)
class Queue:
    """The candidates of one knowledge base. Unless sorted, they are in the queue's order."""

    connection: sa.Connection
    kb_id: int

    def page(
        self, wanted: Filter = EVERY_CANDIDATE, offset: int = 0, limit: int | None = None
    ) -> list[Candidate]:
        """Return a page of the open candidates that a filter shows."""
        query = _select_open().where(self._in_domain(None), *wanted.conditions())
        rows = self.connection.execute(paged(query.order_by(candidates.c.place), offset, limit))
        return [_candidate(row) for row in rows.all()]

    def sorted_page(self, wanted: Filter, order: Order, offset: int, limit: int) -> list[Candidate]:
        """Return a short page in any order. Only its own candidates are read whole."""
        query = self._shown(wanted, is_scan=order is not None)
        return self._page_of_ids(query, order, offset, limit)

    def sorted_page_among(
        self, ids: Sequence[int], order: Order, offset: int, limit: int
    ) -> list[Candidate]:
        """Return a short page of the open candidates with these ids, in any order."""
        listed = sa.bindparam("ids", ids, sa.Integer, expanding=True, literal_execute=True)
        query = sa.select(candidates.c.id).where(candidates.c.id.in_(listed))
        return self._page_of_ids(query, order, offset, limit) if ids else []

    def some_ids(self, wanted: Filter, most: int) -> list[int]:
        """Return the ids of the candidates that a filter shows, or of any `most` of them."""
        return list(self.connection.scalars(self._shown(wanted).limit(most)))

    def proposals(self, ids: Collection[int]) -> list[Row]:
        """Return the id, the action and the target of each of these candidates."""
        query = sa.select(*candidates.c["id", "action", "target"])
        return select_among(self.connection, query, candidates.c.id, ids)

    def counts_by_domain(self) -> dict[str, int]:
        """Return how many candidates are open in each domain that has any."""
        query = sa.select(*domains.c["name", "open_candidates"])
        query = query.where(domains.c.kb_id == self.kb_id, domains.c.open_candidates > 0)
        return {row.name: row.open_candidates for row in sorted(self.connection.execute(query))}

    def count(self, domain: str | None = None) -> int:
        """Return how many candidates are open, in one domain or in all."""
        total = sa.func.sum(domains.c.open_candidates)
        query = sa.select(total).where(domains.c.kb_id == self.kb_id)
        if domain:
            query = query.where(domains.c.name_hash == key_hash(domain))
        return int(self.connection.scalar(query) or 0)

    def open_among(self, ids: Iterable[int], wanted: Filter = EVERY_CANDIDATE) -> list[Candidate]:
        """Return the open candidates that have one of these ids, and that a filter shows."""
        query = (
            _select_open().add_columns(candidates.c.kb_id).where(*wanted.conditions_for_a_scan())
        )
        rows = select_among(self.connection, query, candidates.c.id, possible_ids(ids))
        return _in_order(row for row in rows if row.kb_id == self.kb_id)

    def open_for(self, queue: DomainQueue, spellings: Collection[str]) -> list[Candidate]:
        """Return at least those open candidates of a domain that have one of these values."""
        return _in_order(queue.find(_select_open(), candidates.c.value_hash, spellings))

    def proposed_for(self, queue: DomainQueue, targets: Collection[str]) -> list[Candidate]:
        """Return a domain's open candidates whose target is exactly one of these values."""
        rows = queue.find(_select_open(), candidates.c.target_hash, targets)
        return _in_order(row for row in rows if row.target in targets)

    def mentioned_among(self, queue: DomainQueue, spellings: Collection[str]) -> set[str]:
        """Return those of the spellings that are an open candidate's value or target."""
        mentioned: set[str] = set()
        for column in candidates.c.value_hash, candidates.c.target_hash:
            rows = queue.find(sa.select(column.label("hash")).where(IS_OPEN), column, spellings)
            mentioned.update(row.hash for row in rows)
        return {spelling for spelling in spellings if key_hash(spelling) in mentioned}

    def values_holding(self, exclusions: Collection[str], *, is_open: bool) -> dict[str, list[str]]:
        """Return, by domain, the undecided values that these exclusions apply to.

        Only the open candidates are searched, or only the closed ones.
        """
        query = sa.select(*candidates.c["domain", "value"]).where(self._in_domain(None))
        query = query.where(IS_UNDECIDED, candidates.c.is_open == is_open)
        if not exclusions or self.connection.execute(query.limit(1)).first() is None:
            return {}
        from dqs.english.exclusions import excluded  # needs NumPy and Arrow, which load slowly

        rows = self.connection.execute(query.where(_may_hold(exclusions))).all()
        holds_one = excluded([value for _, value in rows], exclusions)
        values_by_domain = defaultdict(list)
        for domain, value in compress(rows, holds_one):
            values_by_domain[domain].append(value)
        return values_by_domain

    def rename_domain(self, old: str, new: str) -> None:
        """Make a domain's candidates follow it to its new name."""
        if key_hash(old) != key_hash(new):
            self.clear(new)  # left by a domain that a restore or an import took away
        update = candidates.update().where(self._in_domain(old))
        self.connection.execute(update.values(domain=new, domain_hash=key_hash(new)))

    def park(self, domain: str, ticket: str) -> None:
        """Put a deleted domain's candidates and decisions out of sight, under a ticket."""
        update = candidates.update().where(self._in_domain(domain))
        self.connection.execute(update.values(domain_hash=ticket))

    def unpark(self, ticket: str, domain: str) -> None:
        """Give a domain the candidates that have this ticket, in place of any others."""
        self.clear(domain)
        parked = candidates.update().where(
            self._in_domain(None), candidates.c.domain_hash == ticket
        )
        self.connection.execute(parked.values(domain_hash=key_hash(domain)))

    def values_of(self, ids: Iterable[int]) -> list[tuple[str, str]]:
        """Return the domain and the value of each candidate with one of these ids, open or not."""
        query = sa.select(*candidates.c["domain", "value", "kb_id"])
        rows = select_among(self.connection, query, candidates.c.id, possible_ids(ids))
        return [(row.domain, row.value) for row in rows if row.kb_id == self.kb_id]

    def clear(self, domain: str | None = None) -> None:
        """Delete the candidates and decisions of a domain that is gone, or of all domains."""
        ids = sa.select(candidates.c.id).where(self._in_domain(domain))
        self.connection.execute(decisions.delete().where(decisions.c.candidate_id.in_(ids)))
        self.connection.execute(candidates.delete().where(self._in_domain(domain)))

    def _shown(self, wanted: Filter, is_scan: bool = False) -> Query:
        query = sa.select(candidates.c.id).where(IS_OPEN)
        if wanted.target is not None:  # the cast leaves the index on targets as the one to use
            in_kb = sa.cast(candidates.c.kb_id, sa.Integer) == self.kb_id
            return query.where(in_kb, *wanted.conditions_for_a_scan())
        if is_scan or wanted.narrows_a_domain:
            return query.where(self._in_domain(None), *wanted.conditions_for_a_scan())
        return query.where(self._in_domain(wanted.domain))

    def _page_of_ids(self, query: Query, order: Order, offset: int, limit: int) -> list[Candidate]:
        ordered = paged(query.order_by(*columns_of(order)), offset, limit)
        ids = self.connection.scalars(ordered).all()
        by_id = {candidate.id: candidate for candidate in self.open_among(ids)}
        return [by_id[id] for id in ids if id in by_id]

    def _in_domain(self, domain: str | None) -> Condition:
        in_kb = candidates.c.kb_id == self.kb_id
        return sa.and_(in_kb, candidates.c.domain_hash == key_hash(domain)) if domain else in_kb


def waiting_by_base(connection: sa.Connection) -> dict[str, dict[str, int]]:
    """Count the open candidates in each domain that has any, by its knowledge base."""
    query = sa.select(knowledge_bases.c.name, *domains.c["name", "open_candidates"])
    query = query.join_from(domains, knowledge_bases).where(domains.c.open_candidates > 0)
    waiting: dict[str, dict[str, int]] = {}
    for kb, domain, count in sorted(connection.execute(query)):
        waiting.setdefault(kb, {})[domain] = count
    return waiting


def _may_hold(exclusions: Collection[str]) -> Condition:
    """Build a condition that every candidate meets if one of these exclusions applies to it.

    SQL cannot split a value into words. It looks for all the letters and digits of an exclusion,
    and the few values that have them are then checked properly.
    """
    from dqs.english.exclusions import banned_phrases

    if len(exclusions) > _MOST_SEARCHES:
        return sa.true()
    searches = set()
    for phrase in banned_phrases(exclusions):
        runs = _LETTERS_AND_DIGITS.findall(" ".join(phrase))[:_MOST_RUNS]
        searches.add(tuple(map(search_key, runs)))
    alternatives: list[Condition] = [sa.false()]
    for fragments in sorted(searches):
        matches = [contains(candidates.c.search_key, fragment) for fragment in fragments]
        # Later words, such as numbers, tell values apart more often, so they are tried first.
        alternatives.append(sa.and_(sa.true(), *reversed(matches)))
    return sa.or_(*alternatives)


def _select_open() -> Query:
    return sa.select(*candidates.c[Candidate._fields], candidates.c.place).where(IS_OPEN)


def _in_order(rows: Iterable[Row]) -> list[Candidate]:
    return [_candidate(row) for row in sorted(rows, key=lambda row: row.place)]


def _candidate(row: Row) -> Candidate:
    id, domain, value, frequency, action, target, confidence, origins, *_ = row
    return Candidate(
        id=id,
        domain=domain,
        value=value,
        frequency=frequency,
        action=Action(action),
        target=target,
        confidence=confidence,
        origins=tuple(json.loads(origins)),
    )
