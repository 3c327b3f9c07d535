"""A page of a draft's groups, found by the database, so that a large domain is never loaded."""

from typing import NamedTuple

import sqlalchemy as sa

from dqs.knowledge.records import Kind
from dqs.store.domains import DomainRow
from dqs.store.schema import values


class Group(NamedTuple):
    value: str
    kind: str
    synonyms: list[str]
    errors: list[str]


class Page(NamedTuple):
    total: int
    groups: list[Group]


def page(domain: DomainRow, search: str, offset: int, size: int) -> Page:
    own = values.c.domain_id == domain.id
    heads = [own, values.c.key_hash == values.c.group_hash]
    if search:  # SQLite folds only the case of ASCII letters
        forms = {search, search.lower(), search.upper(), search.title()}
        holds = sa.or_(*(values.c.text.icontains(form, autoescape=True) for form in sorted(forms)))
        matching = sa.select(values.c.group_hash).where(own, holds).correlate(None)
        heads.append(values.c.key_hash.in_(matching))
    total = domain.connection.scalar(sa.select(sa.func.count()).select_from(values).where(*heads))
    query = sa.select(*values.c["key_hash", "text", "kind"]).where(*heads)
    query = (
        query.order_by(sa.func.lower(values.c.text), values.c.key_hash).offset(offset).limit(size)
    )
    groups = {h: Group(text, kind, [], []) for h, text, kind in domain.connection.execute(query)}
    members = sa.select(*values.c["group_hash", "text", "kind"])
    members = members.where(own, values.c.group_hash.in_(groups), values.c.target.is_not(None))
    for head, text, kind in sorted(domain.connection.execute(members)):
        (groups[head].errors if kind == Kind.ERROR else groups[head].synonyms).append(text)
    return Page(total or 0, list(groups.values()))
