"""Jobs on the term relations of a domain."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dqs.errors import DqsError, InputError
from dqs.jobs import access
from dqs.jobs.access import StoreLocation
from dqs.jobs.knowledge import importing
from dqs.knowledge.records import Relation
from dqs.knowledge.relations import Relations
from dqs.store.rows import Edit

_HEADINGS = ("term", "value", "replacement")


def add(
    kb: str,
    domain: str,
    term: str,
    replacement: str,
    *,
    suffix: bool = False,
    store: StoreLocation = None,
) -> Edit:
    with _editing(kb, domain, store) as (relations, edit):
        relations.add(term, replacement, suffix)
    return edit


def remove(kb: str, domain: str, *terms: str, store: StoreLocation = None) -> Edit:
    with _editing(kb, domain, store) as (relations, edit):
        for term in terms:
            relations.remove(term)
    return edit


def import_(
    kb: str,
    domain: str,
    source: importing.ListSource,
    *,
    term: str | None = None,
    replacement: str | None = None,
    suffix: bool = False,
    header: bool | None = None,
    store: StoreLocation = None,
) -> importing.Imported:
    """Add each row's term and replacement: its first two cells, or the columns named."""
    if bool(term) != bool(replacement):
        raise InputError("Name both columns, with --term and --replacement, or neither.")
    columns = [term, replacement] if term and replacement else []
    access.check_editable(kb, domain, store)
    listing = importing.read(source, columns, _HEADINGS, header).picking("term", "replacement")
    problems, rows = {}, {}
    with _editing(kb, domain, store) as (relations, edit):
        for number, cells in listing.rows:
            try:
                if len(cells) < 2 or "".join(cells[2:]).strip():
                    raise InputError("A row is a term and its replacement; see --term.")
                rows[relations.add(cells[0], cells[1], suffix)] = number
            except DqsError as error:
                problems[number] = str(error)
        for first, second, complaint in relations.chains():
            problems[max(rows.get(first, 0), rows.get(second, 0))] = complaint
        importing.refuse_bad_rows(listing, problems)
    return importing.Imported(len(listing.rows), edit.added, listing.notes.lines())


def list(kb: str, domain: str, *, store: StoreLocation = None) -> Sequence[Relation]:
    relations = access.load(kb, store, bare="draft").domain(domain).relations
    return sorted(relations, key=lambda relation: relation.term.casefold())


@contextmanager
def _editing(kb: str, domain: str, store: StoreLocation) -> Iterator[tuple[Relations, Edit]]:
    with access.editing(kb, store) as draft, draft.domain(domain).editing_relations() as edit:
        yield edit
