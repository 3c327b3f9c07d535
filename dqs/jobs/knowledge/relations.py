"""Jobs on the term relations of a domain."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dqs.errors import DqsError, InputError
from dqs.jobs.knowledge import importing
from dqs.jobs.session import Session
from dqs.knowledge.records import Relation
from dqs.knowledge.relations import Relations
from dqs.store.rows import Edit

_HEADINGS = ("term", "value", "replacement")


def add(
    session: Session, kb: str, domain: str, term: str, replacement: str, *, suffix: bool = False
) -> Edit:
    with _editing(session, kb, domain) as (relations, edit):
        relations.add(term, replacement, suffix)
    return edit


def remove(session: Session, kb: str, domain: str, *terms: str) -> Edit:
    with _editing(session, kb, domain) as (relations, edit):
        for term in terms:
            relations.remove(term)
    return edit


def import_(
    session: Session,
    kb: str,
    domain: str,
    source: importing.ListSource,
    *,
    term: str | None = None,
    replacement: str | None = None,
    suffix: bool = False,
    header: bool | None = None,
) -> importing.Imported:
    """Add each row's term and replacement: its first two cells, or the columns named."""
    if bool(term) != bool(replacement):
        raise InputError("Name both columns, with --term and --replacement, or neither.")
    columns = [term, replacement] if term and replacement else []
    session.check_editable(kb, domain)
    listing = importing.read(source, columns, _HEADINGS, header).picking("term", "replacement")
    problems, rows = {}, {}
    with _editing(session, kb, domain) as (relations, edit):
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


def list_relations(session: Session, kb: str, domain: str) -> Sequence[Relation]:
    relations = session.load(kb, bare="draft").domain(domain).relations
    return sorted(relations, key=lambda relation: relation.term.casefold())


@contextmanager
def _editing(session: Session, kb: str, domain: str) -> Iterator[tuple[Relations, Edit]]:
    with session.editing(kb) as draft, draft.domain(domain).editing_relations() as edit:
        yield edit
