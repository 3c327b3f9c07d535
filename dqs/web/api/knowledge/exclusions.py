"""The routes of exclusions: the terms that a knowledge base never reports or proposes."""

from dqs.errors import counted
from dqs.jobs.knowledge import exclusions, part_lists
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Answer, Done, Limit, Offset, Terms, new_router
from dqs.web.dependencies import LibraryToEdit, LibraryToRead

router = new_router()


class ExclusionPage(Answer):
    """Some of the exclusions. `total` counts those that match on all pages."""

    total: int
    terms: list[str]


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
