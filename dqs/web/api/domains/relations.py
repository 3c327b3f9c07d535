"""The routes of a domain's term relations."""

from dqs.errors import counted, quoted
from dqs.jobs.knowledge import part_lists, relations
from dqs.web.access import Permission, needs
from dqs.web.api.answers import DOMAIN, Answer, Body, Done, Limit, Offset, Terms, new_router
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead

router = new_router()


class NewRelation(Body):
    """A relation. With `replacing`, it takes the place of the relation of that term."""

    term: str
    replacement: str
    suffix: bool = False
    replacing: str | None = None


class RelationEntry(Answer):
    """A relation. With `suffix`, its term is replaced only where it ends a name."""

    term: str
    replacement: str
    suffix: bool


class RelationPage(Answer):
    """Some of the relations. `total` counts those that match on all pages."""

    total: int
    relations: list[RelationEntry]


@router.get(f"{DOMAIN}/relations")
@needs(Permission.READ)
def list_relations(
    kb: str,
    domain: str,
    library: LibraryToRead,
    search: str = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> RelationPage:
    """List the relations in the order of their terms."""
    total, shown = part_lists.relations(library, kb, domain, search, offset, limit)
    return RelationPage(total=total, relations=list(map(RelationEntry.model_validate, shown)))


@router.post(f"{DOMAIN}/relations")
@needs(Permission.EDIT)
def save_relation(
    kb: str, domain: str, body: NewRelation, library: LibraryToEdit, caller: CurrentCaller
) -> Done:
    """Add or replace a relation."""
    edit = relations.add(library.session, kb, domain, **body.model_dump())
    message = f"{quoted(body.term.strip())} is replaced by {quoted(body.replacement.strip())}."
    return Done.saying(caller.wording, message, edit.notes)


@router.post(f"{DOMAIN}/remove-relations")
@needs(Permission.EDIT)
def remove_relations(kb: str, domain: str, body: Terms, library: LibraryToEdit) -> Done:
    """Remove the relations of these terms."""
    edit = relations.remove(library.session, kb, domain, *body.terms)
    return Done(message=f"Removed {counted(edit.removed, 'relation')}.")
