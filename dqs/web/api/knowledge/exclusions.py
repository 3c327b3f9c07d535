"""The routes of exclusions: the terms that a knowledge base never reports or proposes."""

from typing import Annotated

from fastapi import Query

from dqs.errors import counted
from dqs.jobs.knowledge import exclusions, part_lists
from dqs.tables.places import Source
from dqs.web.access import Permission, needs
from dqs.web.api.answers import (
    Answer,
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


class ExclusionPage(Answer):
    """Some of the exclusions. `total` counts those that match on all pages."""

    total: int
    terms: list[str]


class ExclusionListOptions(FileOptions):
    """How to read a list. `column` names that of the terms, or else it is the first."""

    header: bool | None = None
    column: str | None = None


Options = Annotated[ExclusionListOptions, Query()]


@router.get("/kbs/{kb}/exclusions")
@needs(Permission.READ)
def list_exclusions(
    kb: str, library: LibraryToRead, search: str = "", offset: Offset = 0, limit: Limit = 100
) -> ExclusionPage:
    """List the excluded terms."""
    total, terms = part_lists.exclusions(library, kb, search, offset, limit)
    return ExclusionPage(total=total, terms=list(terms))


@router.post("/kbs/{kb}/exclusions")
@needs(Permission.EDIT)
def add_exclusions(kb: str, body: Terms, library: LibraryToEdit) -> Done:
    """Exclude terms."""
    added = exclusions.add(library.session, kb, *body.terms).added
    message = f"Excluded {counted(added, 'term')}"
    if skipped := len(body.terms) - added:
        message += f", and skipped {skipped:,} that the list had"
    return Done(message=f"{message}.")


@router.post("/kbs/{kb}/remove-exclusions")
@needs(Permission.EDIT)
def remove_exclusions(kb: str, body: Terms, library: LibraryToEdit) -> Done:
    """Stop excluding terms."""
    edit = exclusions.remove(library.session, kb, *body.terms)
    return Done(message=f"Removed {counted(edit.removed, 'exclusion')}.")


@router.post("/kbs/{kb}/import-exclusions", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def import_exclusions(
    kb: str, options: Options, content: Content, library: LibraryToEdit, caller: CurrentCaller
) -> Imported:
    """Exclude the terms of a file."""
    with as_source(content, options) as source:
        result = exclusions.import_(
            library.session, kb, source, column=options.column, header=options.header
        )
    return Imported.of(result, "exclusion", caller.wording)


@router.post("/kbs/{kb}/preview-exclusions", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_exclusions(
    kb: str, options: Options, content: Content, library: LibraryToRead, caller: CurrentCaller
) -> Preview:
    """Tell what importing a file would do, and store nothing."""

    def preview(source: Source) -> Preview:
        found = exclusions.preview_import(
            library.session, kb, source, column=options.column, header=options.header
        )
        return Preview.of(found, "exclusion", caller.wording)

    return previewed(content, options, caller.wording, preview)
