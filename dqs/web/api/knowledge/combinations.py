"""The routes of a composite domain's known combinations. Each is a value for each member."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from dqs.errors import counted, quoted
from dqs.jobs.knowledge import combinations, importing, part_lists
from dqs.tables.places import Source
from dqs.web.access import Permission, needs
from dqs.web.api.answers import (
    MOST_RECORDS,
    Answer,
    Body,
    Done,
    Limit,
    Offset,
    new_router,
)
from dqs.web.api.knowledge.composites import COMPOSITE
from dqs.web.api.sent_files import (
    Content,
    Imported,
    MappedFileOptions,
    Preview,
    as_source,
    previewed,
)
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead
from dqs.web.file_bodies import BODY_IS_A_FILE

router = new_router()


class NewCombination(Body):
    """A value for each member, in their order."""

    values: list[str]


class Combinations(Body):
    """Some known combinations."""

    combinations: Annotated[list[list[str]], Field(min_length=1, max_length=MOST_RECORDS)]


class CombinationPage(Answer):
    """Some of the known combinations. `total` counts those that match on all pages."""

    total: int
    combinations: list[tuple[str, ...]]


class CombinationListOptions(MappedFileOptions):
    """Each member is read from the column of its name, unless a `map` is `COLUMN=MEMBER`.

    `replace` drops the combinations that were known before.
    """

    replace: bool = False


Options = Annotated[CombinationListOptions, Query()]


@router.get(f"{COMPOSITE}/combinations")
@needs(Permission.READ)
def list_combinations(
    kb: str,
    composite: str,
    library: LibraryToRead,
    search: str = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> CombinationPage:
    """List the known combinations that hold each word of the search."""
    total, found = part_lists.combinations(library, kb, composite, search, offset, limit)
    return CombinationPage(total=total, combinations=list(found))


@router.post(f"{COMPOSITE}/combinations")
@needs(Permission.EDIT)
def add_combination(
    kb: str, composite: str, body: NewCombination, library: LibraryToEdit, caller: CurrentCaller
) -> Done:
    """Add a known combination. A member that has a list gains its value, if it lacks it."""
    edit = combinations.add(library.session, kb, composite, *body.values)
    shown = quoted(", ".join(body.values))
    message = f"Added {shown}." if edit.added else f"{shown} is known already."
    return Done.saying(caller.wording, message, edit.notes)


@router.post(f"{COMPOSITE}/remove-combinations")
@needs(Permission.EDIT)
def remove_combinations(
    kb: str, composite: str, body: Combinations, library: LibraryToEdit
) -> Done:
    """Remove known combinations."""
    edit = combinations.remove(library.session, kb, composite, *body.combinations)
    return Done(message=f"Removed {counted(edit.removed, 'combination')}.")


@router.post(f"{COMPOSITE}/import-combinations", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def import_combinations(
    kb: str,
    composite: str,
    options: Options,
    content: Content,
    library: LibraryToEdit,
    caller: CurrentCaller,
) -> Imported:
    """Add a known combination for each row of a file."""
    with as_source(content, options) as source:
        result = combinations.import_(
            library.session, kb, composite, source, map=options.mapping(), replace=options.replace
        )
    return Imported.of(result, "combination", caller.wording)


@router.post(f"{COMPOSITE}/preview-combinations", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_combinations(
    kb: str,
    composite: str,
    options: Options,
    content: Content,
    library: LibraryToRead,
    caller: CurrentCaller,
) -> Preview:
    """Tell what importing a file would do, and store nothing."""

    def preview(source: Source) -> Preview:
        found = combinations.preview_import(
            library.session, kb, composite, source, map=options.mapping(), replace=options.replace
        )
        return Preview.of(found, "combination", caller.wording)

    return previewed(content, options, caller.wording, preview, importing.column_names)
