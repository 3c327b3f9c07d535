"""The `dqs kb` commands that list the edits of a draft, and take them back."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from dqs.cli.options.basic import Json, Kb, Limit, Offset, Store
from dqs.cli.terminal.printing import print_fields, print_json, print_listing, print_table, tell
from dqs.errors import counted
from dqs.jobs.session import Session

if TYPE_CHECKING:
    from dqs.store.history.entries import Entry

CHANGE_HEADINGS = ["Change", "Domain", "Part", "Name", "Before", "After"]
_STAMP_HEADINGS = ["Id", "When", "By"]
_MOST_EDITS_TOLD = 30


def log(
    kb: Annotated[
        str, Argument(metavar="KB", help="KB, or for only their edits KB@N or KB@draft.")
    ],
    id: Annotated[
        int | None, Argument(metavar="[ID]", help="Show all that this edit changed.")
    ] = None,
    domain: Annotated[str | None, Option(help="Only edits of this domain.")] = None,
    value: Annotated[str | None, Option(help="Only edits that concern this value.")] = None,
    by: Annotated[str | None, Option("--by", "--user", help="Only this person's edits.")] = None,
    offset: Offset = 0,
    limit: Limit = None,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """List the edits of the draft, newest first: who changed what, and when."""
    from dqs.jobs.history import log as history

    session = Session(store)
    if id is not None:
        _print_entry(history.entry(session, kb, id, offset=offset, limit=limit), as_json)
        return
    entries = history.page(
        session, kb, domain=domain, value=value, by=by, offset=offset, limit=limit
    ).edits
    if as_json:
        print_json(entries)
    elif value:
        rows = [(*_stamp(entry), *change) for entry in entries for change in entry.changes]
        print_listing(rows, [*_STAMP_HEADINGS, *CHANGE_HEADINGS], as_json)
    else:
        rows = [(*_stamp(entry), _state(entry), entry.summary) for entry in entries]
        print_listing(rows, [*_STAMP_HEADINGS, "State", "Edit"], as_json)


def undo(
    kb: Kb,
    id: Annotated[
        int | None, Argument(metavar="[ID]", help="From `kb log`. Default: your last edit.")
    ] = None,
    store: Store = None,
) -> None:
    """Take back an edit of the draft, or say which later edit stands in the way."""
    from dqs.jobs.history import undoing

    edit = undoing.undo(Session(store), kb, id).edit
    tell(f"Undid edit {edit.id} by {edit.edited_by}: {edit.summary}.")


def changes(
    kb: Kb, offset: Offset = 0, limit: Limit = None, as_json: Json = False, store: Store = None
) -> None:
    """List what publishing would freeze, and who changed each thing."""
    from dqs.jobs.history import unpublished

    found = unpublished.page(Session(store), kb, offset=offset, limit=limit).changes
    print_listing(found, [*CHANGE_HEADINGS, "By"], as_json)


def revert(
    kb: Kb,
    part: Annotated[str, Argument(metavar="PART", help="As `kb changes` has it, such as value.")],
    name: Annotated[str, Argument(metavar="NAME", help="As `kb changes` has it.")],
    domain: Annotated[str, Option(help="The domain that it is in.")] = "",
    store: Store = None,
) -> None:
    """Make one changed thing again as the newest version has it."""
    from dqs.jobs.history import reverting

    count = reverting.revert(Session(store), kb, part, name, domain=domain)
    tell(f"Reverted {counted(count, 'change')} in the draft.")


def tell_frozen_edits(session: Session, version: str) -> None:
    """Say which edits a version has frozen, and whose they are."""
    from dqs.jobs.history import log as history

    entries = history.in_effect(session, version)
    if not entries:
        return
    tell(f"It has {counted(len(entries), 'edit')} by {', '.join(history.authors(entries))}:")
    rows = [(*_stamp(entry), entry.summary) for entry in entries[:_MOST_EDITS_TOLD]]
    print_table([*_STAMP_HEADINGS, "Edit"], rows, sys.stderr)
    if len(entries) > _MOST_EDITS_TOLD:
        tell(f"See them all with `dqs kb log {version}`.")


def _print_entry(entry: "Entry", as_json: bool) -> None:
    if as_json:
        print_json(entry)
        return
    about = {"when": entry.edited_at, "by": entry.edited_by, "edit": entry.summary}
    print_fields({"id": entry.id, **about, "state": _state(entry)})
    print()
    print_listing(entry.changes, CHANGE_HEADINGS, as_json)


def _stamp(entry: "Entry") -> tuple[object, ...]:
    return entry.id, entry.edited_at, entry.edited_by


def _state(entry: "Entry") -> str:
    published = f"in version {entry.version}" if entry.version else "unpublished"
    return f"{published}, undone by {entry.undone_by}" if entry.undone_by else published
