"""The routes of a domain's term relations."""

from typing import Annotated, Any

from fastapi import Query

from dqs.errors import counted, quoted
from dqs.jobs.knowledge import part_lists, relations
from dqs.tables.places import Source
from dqs.web.access import Permission, needs
from dqs.web.api.answers import (
    DOMAIN,
    Answer,
    Body,
    Done,
    Limit,
    Offset,
    Terms,
    new_router,
)
from dqs.web.api.sent_files import (
    Content,
    FileOptions,
    Imported,
    Preview,
    as_source,
    previewed,
)
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead
from dqs.web.file_bodies import BODY_IS_A_FILE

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


class RelationListOptions(FileOptions):
    """How to read a list. `term` and `replacement` name columns, or else it is the first two."""

    header: bool | None = None
    term: str | None = None
    replacement: str | None = None
    suffix: bool = False

    def for_job(self) -> dict[str, Any]:
        """Return the options that the job takes beside its source."""
        return self.model_dump(include={"header", "term", "replacement", "suffix"})


Options = Annotated[RelationListOptions, Query()]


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
    total, found = part_lists.relations(library, kb, domain, search, offset, limit)
    return RelationPage(total=total, relations=list(map(RelationEntry.model_validate, found)))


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


@router.post(f"{DOMAIN}/import-relations", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def import_relations(
    kb: str,
    domain: str,
    options: Options,
    content: Content,
    library: LibraryToEdit,
    caller: CurrentCaller,
) -> Imported:
    """Add a relation for each row of a file."""
    with as_source(content, options) as source:
        result = relations.import_(library.session, kb, domain, source, **options.for_job())
    return Imported.of(result, "relation", caller.wording)


@router.post(f"{DOMAIN}/preview-relations", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_relations(
    kb: str,
    domain: str,
    options: Options,
    content: Content,
    library: LibraryToRead,
    caller: CurrentCaller,
) -> Preview:
    """Tell what importing a file would do, and store nothing."""

    def preview(source: Source) -> Preview:
        found = relations.preview_import(library.session, kb, domain, source, **options.for_job())
        return Preview.of(found, "relation", caller.wording)

    return previewed(content, options, caller.wording, preview)
