"""Looking up the parts of a knowledge base other than values, for the service.

As in `browsing`, a name without `@` means the draft, which is asked for just what is shown.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from dqs.jobs.knowledge import composites
from dqs.jobs.knowledge.library import Library
from dqs.jobs.knowledge.outlines import means_draft
from dqs.knowledge.checks import check_text
from dqs.knowledge.records import Composite, Domain, Policy, Relation
from dqs.store.searching import search_key

T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    """Some entries of a list. `total` counts the matching entries on all pages."""

    total: int
    entries: Sequence[T]


def domain_or_composite(library: Library, spec: str, name: str) -> Domain | Composite:
    """Return whichever has this name. A draft's comes without its values or combinations."""
    if not means_draft(spec):
        kb = library.get(spec).kb
        return kb.find_composite(name) or kb.domain(name)
    with library.session.reading(spec) as draft:
        if draft.is_composite(name):
            return draft.composites.load(name, whole=False)
        return draft.domain(name).outline()


def composite(library: Library, spec: str, name: str) -> Composite:
    """Return a composite domain. A draft's comes without its combinations."""
    if not means_draft(spec):
        return library.get(spec).kb.composite(name)
    with library.session.reading(spec) as draft:
        return draft.composites.load(name, whole=False)


def all_composites(library: Library, spec: str) -> list[composites.Overview]:
    """List the composite domains, with how many rules and known combinations each has."""
    if not means_draft(spec):
        found = library.get(spec).kb.composites
        return [composites.Overview.of(each, len(each.combinations)) for each in found]
    with library.session.reading(spec) as draft:
        rows = draft.composites
        return [
            composites.Overview.of(rows.load(name, whole=False), rows.count_combinations(name))
            for name in rows.names()
        ]


def policies(library: Library, spec: str) -> Sequence[Policy]:
    """List the match policies."""
    if not means_draft(spec):
        return library.get(spec).kb.policies
    with library.session.reading(spec) as draft:
        return draft.policies.load_all()


def policy(library: Library, spec: str, name: str) -> Policy:
    """Return one match policy."""
    if not means_draft(spec):
        return library.get(spec).kb.policy(name)
    with library.session.reading(spec) as draft:
        return draft.policies.load(name)


def relations(
    library: Library, spec: str, domain: str, search: str, offset: int, limit: int
) -> Page[Relation]:
    """Return a page of the relations whose term or replacement holds the search."""
    if not means_draft(spec):
        stored = library.get(spec).kb.domain(domain).relations
    else:
        with library.session.reading(spec) as draft:
            row = draft.domain(domain)
            if not search.strip():
                return Page(*row.page_of_relations(offset, limit))
            stored = row.relations()
    found = _holding(stored, search, lambda relation: (relation.term, relation.replacement))
    return _page(sorted(found, key=lambda relation: relation.term.casefold()), offset, limit)


def exclusions(library: Library, spec: str, search: str, offset: int, limit: int) -> Page[str]:
    """Return a page of the exclusions that hold the search."""
    found = _holding(all_exclusions(library, spec), search, lambda term: (term,))
    return _page(sorted(found, key=str.casefold), offset, limit)


def all_exclusions(library: Library, spec: str) -> Sequence[str]:
    """List the excluded terms."""
    if not means_draft(spec):
        return library.get(spec).kb.exclusions
    with library.session.reading(spec) as draft:
        return draft.exclusions()


def combinations(
    library: Library, spec: str, name: str, search: str, offset: int, limit: int
) -> Page[tuple[str, ...]]:
    """Return a page of the known combinations that hold each word of the search, in any member."""
    if not means_draft(spec):
        stored = library.get(spec).kb.composite(name).combinations
    else:
        with library.session.reading(spec) as draft:
            rows = draft.composites
            if not search.strip():
                return Page(rows.count_combinations(name), rows.combinations(name, offset, limit))
            stored = rows.load(name).combinations
    return _page(_holding(stored, search.replace(",", " "), lambda cells: cells), offset, limit)


def _holding(
    entries: Sequence[T], search: str, texts_of: Callable[[T], Iterable[str]]
) -> Sequence[T]:
    """Keep the entries whose texts have all words of a search, whatever their case and accents."""
    words = search_key(check_text(search, "search")).split()
    if not words:
        return entries
    keyed = ((entry, search_key(" ".join(texts_of(entry)))) for entry in entries)
    return [entry for entry, its_key in keyed if all(word in its_key for word in words)]


def _page(entries: Sequence[T], offset: int, limit: int) -> Page[T]:
    return Page(len(entries), entries[offset : offset + limit])
