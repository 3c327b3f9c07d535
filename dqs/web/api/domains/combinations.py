"""The routes of a composite domain's known combinations. Each is a value for each member."""

from typing import Annotated

from pydantic import Field

from dqs.errors import counted, quoted
from dqs.jobs.knowledge import combinations, part_lists
from dqs.web.access import Permission, needs
from dqs.web.api.answers import (
    COMPOSITE,
    MOST_RECORDS,
    Answer,
    Body,
    Done,
    Limit,
    Offset,
    new_router,
)
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead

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
    total, shown = part_lists.combinations(library, kb, composite, search, offset, limit)
    return CombinationPage(total=total, combinations=list(shown))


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
