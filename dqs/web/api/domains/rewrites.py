"""The routes of a domain's rewrites."""

from dqs.errors import counted, quoted, some_quoted
from dqs.jobs.knowledge import browsing, domains, rewrites
from dqs.web.access import Permission, needs
from dqs.web.api.answers import DOMAIN, Answer, Body, Done, new_router
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead

router = new_router()

_MOST_VALUES_SHOWN = 8


class NewRewrite(Body):
    """A rewrite. With `replacing`, it takes the place of the rewrite of that name."""

    name: str
    pattern: str
    replacement: str = ""
    replacing: str | None = None


class RewriteName(Body):
    """Which rewrite is meant."""

    name: str


class RewriteMove(RewriteName):
    """Where a rewrite is to run among the others. The first is 1."""

    position: int


class RewriteEntry(Answer):
    """A rewrite."""

    name: str
    pattern: str
    replacement: str


@router.get(f"{DOMAIN}/rewrites")
@needs(Permission.READ)
def list_rewrites(kb: str, domain: str, library: LibraryToRead) -> list[RewriteEntry]:
    """List the rewrites in the order in which they run."""
    stored = browsing.about_domain(library, kb, domain).rewrites
    return [RewriteEntry.model_validate(rewrite) for rewrite in stored]


@router.post(f"{DOMAIN}/rewrites")
@needs(Permission.EDIT)
def save_rewrite(
    kb: str, domain: str, body: NewRewrite, library: LibraryToEdit, caller: CurrentCaller
) -> Done:
    """Add a rewrite after the others, or replace one. A warning names stored values it matches."""
    exempt = rewrites.add(library.session, kb, domain, **body.model_dump())
    notes = list(domains.unlisted_notes(library.session, kb, domain))
    if exempt:
        count = counted(len(exempt), "stored value")
        examples = some_quoted(exempt, _MOST_VALUES_SHOWN)
        notes.append(f"It matches {count}, which it will leave alone: {examples}.")
    return Done.saying(caller.wording, f"Saved the rewrite {quoted(body.name.strip())}.", notes)


@router.post(f"{DOMAIN}/move-rewrite")
@needs(Permission.EDIT)
def move_rewrite(kb: str, domain: str, body: RewriteMove, library: LibraryToEdit) -> Done:
    """Make a rewrite run earlier or later."""
    rewrites.move(library.session, kb, domain, body.name, body.position)
    return Done(message=f"Moved the rewrite {quoted(body.name)} to position {body.position}.")


@router.post(f"{DOMAIN}/remove-rewrite")
@needs(Permission.EDIT)
def remove_rewrite(kb: str, domain: str, body: RewriteName, library: LibraryToEdit) -> Done:
    """Remove a rewrite."""
    rewrites.remove(library.session, kb, domain, body.name)
    return Done(message=f"Removed the rewrite {quoted(body.name)}.")
