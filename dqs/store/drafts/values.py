"""The values of one domain of a draft: looking them up, storing them, and paging through them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from dqs.knowledge.records import Kind, Value
from dqs.knowledge.value_edits import Groups
from dqs.store.drafts.summary import Summary
from dqs.store.rows import (
    MOST_LOOKUPS,
    Condition,
    Query,
    execute_among,
    insert,
    paged,
    select_among,
)
from dqs.store.schema import key_hash, values
from dqs.store.searching import contains, search_key
from dqs.store.value_pages import (
    KINDS_TO_COMPLETE,
    MEMBER_KINDS,
    Page,
    groups_of,
    place_of,
    places_of,
    rows_of,
)

_KINDS = {kind.value: kind for kind in Kind}
_KINDS_THAT_HEAD_A_GROUP = Kind.LEADING, Kind.INVALID, Kind.PLACEHOLDER
_COUNTED_AHEAD = 250
_MANY_VALUES = 20_000


@dataclass(frozen=True)
class ValueRows:
    """The rows that hold one domain's values. A row is found by the hash of its value's key."""

    connection: sa.Connection
    domain_id: int
    case_sensitive: bool

    @property
    def _summary(self) -> Summary:
        return Summary(self.connection, self.domain_id)

    def hash_of(self, spelling: str) -> str:
        """Return the hash under which this spelling is or would be stored."""
        return key_hash(spelling, self.case_sensitive)

    def load(self, spellings: Collection[str] | None = None) -> dict[str, Value]:
        """Load, by their hashes, all values or at least the groups that hold these spellings."""
        query = self._select("key_hash", "text", "kind", "target")
        if spellings is None or len(spellings) > MOST_LOOKUPS:
            rows = list(self.connection.execute(query).all())
        else:
            hashes = [self.hash_of(spelling) for spelling in spellings]
            named = select_among(
                self.connection, self._select("group_hash"), values.c.key_hash, hashes
            )
            group_hashes = [row.group_hash for row in named]
            rows = select_among(self.connection, query, values.c.group_hash, group_hashes)
        return {hashed: Value(text, _KINDS[kind], target) for hashed, text, kind, target in rows}

    def stored_among(self, spellings: Collection[str]) -> set[str]:
        """Return those of the spellings that the domain has, as a value of any kind."""
        query = self._select("key_hash")
        if len(spellings) > MOST_LOOKUPS:
            stored = set(self.connection.scalars(query).all())
        else:
            hashes = [self.hash_of(spelling) for spelling in spellings]
            rows = select_among(self.connection, query, values.c.key_hash, hashes)
            stored = {row.key_hash for row in rows}
        if not stored:
            return set()
        return {spelling for spelling in spellings if self.hash_of(spelling) in stored}

    def containing(self, fragments: Iterable[str] | None) -> list[str]:
        """Return the spellings that a search for any of the fragments finds, or all with None."""
        query = self._scan("text")
        if fragments is not None:
            matches = [contains(values.c.search_key, search_key(text)) for text in fragments]
            query = query.where(sa.or_(*matches))
        return sorted(self.connection.scalars(query))

    def completing(self, start: str, limit: int) -> list[Value]:
        """List leading values and synonyms that begin with a text, or if none do, that hold it."""
        query = self._select("text", "kind", "target")
        rows: list[Any] = []
        for kind in KINDS_TO_COMPLETE:
            beginning = query.where(_placed(kind, start)).order_by(values.c.sort_key)
            rows += self.connection.execute(beginning.limit(limit))
        if not rows:
            holding = self._scan("text", "kind", "target").where(
                contains(values.c.search_key, search_key(start))
            )
            holding = holding.where(values.c.kind.in_([kind.value for kind in KINDS_TO_COMPLETE]))
            rows = sorted(self.connection.execute(holding.limit(limit)))
        return [Value(text, _KINDS[kind], target) for text, kind, target in rows[:limit]]

    def page(
        self, search: str, offset: int, limit: int, kind: Kind | None = None, count_all: bool = True
    ) -> Page:
        """Return one page of the groups, or of the values of one kind, that hold the search.

        Without `count_all`, a search that finds most of a large domain stops some pages ahead.
        """
        fragment = search_key(search)
        enough = offset + max(limit, _COUNTED_AHEAD)
        first_hits = (
            self._first_hits(fragment, 2 * enough, kind) if fragment and not count_all else []
        )
        has_more = len(first_hits) > enough
        if has_more:
            total, hashes = enough, first_hits[offset : offset + limit]
        elif fragment:
            total, hashes = self._search(fragment, offset, limit, kind)
        else:
            counts = self._summary.value_counts()
            total = counts[kind] if kind else sum(counts[head] for head in _KINDS_THAT_HEAD_A_GROUP)
            in_order = self._select("key_hash").where(_placed(kind)).order_by(values.c.sort_key)
            hashes = list(self.connection.scalars(paged(in_order, offset, limit)))
        column = values.c.key_hash if kind in MEMBER_KINDS else values.c.group_hash
        members: dict[str, list[Value]] = {hashed: [] for hashed in hashes}
        query = self._select(column.name, "text", "kind", "target")
        for hashed, text, stored_kind, target in select_among(
            self.connection, query, column, hashes
        ):
            members[hashed].append(Value(text, _KINDS[stored_kind], target))
        if kind in MEMBER_KINDS:
            return Page(total, rows_of(value for [value] in members.values()), has_more)
        return Page(total, groups_of(members.values()), has_more)

    def add(self, new_values: Sequence[Value], groups: Groups) -> set[str]:
        """Store values that are among these groups, and return their hashes."""
        rows = [self._row(value, groups) for value in new_values]
        # In the order of the primary key, its index is filled page by page.
        rows.sort(key=lambda row: str(row["key_hash"]))
        insert(self.connection, values, rows)
        self._summary.follow_values(added=new_values)
        return {row["key_hash"] for row in rows}

    def remove(self, values_by_hash: dict[str, Value]) -> None:
        """Delete values, given as `load` returned them."""
        execute_among(self.connection, self._delete(), values.c.key_hash, values_by_hash)
        self._summary.follow_values(added=(), removed=values_by_hash.values())

    def rebuild_keys(self) -> None:
        """Compute each row's search key and sort key again, and change nothing else."""
        query = self._select("domain_id", "key_hash", "group_hash", "text", "kind", "target")
        rows = [
            {**row, **_keys(Value(row["text"], _KINDS[row["kind"]]))}
            for row in self.connection.execute(query).mappings()
        ]
        # Some drivers send one statement for each updated row, but many rows in one insert.
        self.connection.execute(self._delete())
        insert(self.connection, values, rows)

    def _first_hits(self, fragment: bytes, searched: int, kind: Kind | None) -> list[str]:
        """Search only the first groups or values of a large domain. Return the hashes of hits."""
        if self._summary.value_counts().total() < _MANY_VALUES:
            return []
        in_order = self._select("key_hash", "sort_key").where(_placed(kind))
        first = in_order.order_by(values.c.sort_key).limit(searched).subquery()
        column = values.c.key_hash if kind in MEMBER_KINDS else values.c.group_hash
        holding = self._select("key_hash").where(
            column == first.c.key_hash, contains(values.c.search_key, fragment)
        )
        hits = sa.select(first.c.key_hash).where(holding.exists()).order_by(first.c.sort_key)
        return list(self.connection.scalars(hits))

    def _search(
        self, fragment: bytes, offset: int, limit: int, kind: Kind | None
    ) -> tuple[int, list[str]]:
        """Count the groups or values that hold the fragment, and return the hashes of a page."""
        column = "key_hash" if kind in MEMBER_KINDS else "group_hash"
        matching = self._scan(column).where(contains(values.c.search_key, fragment))
        found = matching.distinct().subquery()
        # The total comes with each row, so that the values are searched only once.
        listed = self._select("key_hash").join(found, values.c.key_hash == found.c[column])
        if kind:
            listed = listed.where(values.c.kind == kind.value)
        heads = listed.add_columns(sa.func.count().over().label("total"))
        rows = self.connection.execute(
            paged(heads.order_by(values.c.sort_key), offset, limit)
        ).all()
        if rows:
            return rows[0].total, [row.key_hash for row in rows]
        if offset == 0 and limit > 0:
            return 0, []
        counting = sa.select(sa.func.count()).select_from(listed.subquery())
        return self.connection.execute(counting).scalar_one(), []

    def _row(self, value: Value, groups: Groups) -> dict[str, Any]:
        value_hash = self.hash_of(value.text)
        return {
            "domain_id": self.domain_id,
            "key_hash": value_hash,
            "group_hash": self.hash_of(groups.head(value)) if value.target else value_hash,
            "text": value.text,
            "kind": value.kind.value,
            "target": value.target,
            **_keys(value),
        }

    def _select(self, *columns: str) -> Query:
        return sa.select(*values.c[columns]).where(values.c.domain_id == self.domain_id)

    def _scan(self, *columns: str) -> Query:
        """Select from the domain for a condition that has to look at every value.

        An index leads to the rows in random order. For a large domain, reading the whole table is
        several times as quick, and adding 0 keeps SQLite from using the index.
        """
        if self._summary.value_counts().total() < _MANY_VALUES:
            return self._select(*columns)
        return sa.select(*values.c[columns]).where(values.c.domain_id + 0 == self.domain_id)

    def _delete(self) -> sa.Delete:
        return values.delete().where(values.c.domain_id == self.domain_id)


def _keys(value: Value) -> dict[str, bytes]:
    return {"search_key": search_key(value.text), "sort_key": place_of(value)}


def _placed(kind: Kind | None, start: str = "") -> Condition:
    first, end = places_of(kind, start)
    return sa.and_(values.c.sort_key >= first, values.c.sort_key < end)
