"""The routes that export a knowledge base as a zip file, and import one that is the body."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from fastapi import Response

from dqs.errors import InputError, counted, quoted
from dqs.jobs.knowledge import archives, bases
from dqs.jobs.knowledge.library import Library
from dqs.knowledge.diff import Change
from dqs.messages import Wording
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Done, Named, new_router
from dqs.web.api.sent_files import Preview, Sent
from dqs.web.dependencies import LibraryToEdit, LibraryToRead
from dqs.web.file_bodies import BODY_IS_A_FILE, FileName

router = new_router()

_ZIP = "application/zip"
_DEFAULT_NAME = "the file"
_MOST_CHANGES_SHOWN = 200
# What is lost comes first, so that it is seen in a preview that is cut short.
_ACTIONS = {"removed": "remove", "changed": "change", "added": "add"}


@router.get("/kbs/{kb}/export", response_class=Response, responses={200: {"content": {_ZIP: {}}}})
@needs(Permission.READ)
def export_kb(kb: str, library: LibraryToRead) -> Response:
    """Give the draft, or the version named, as a zip file of its exported folder."""
    file_name, content = archives.export(library, kb)
    disposition = f"attachment; filename*=utf-8''{quote(file_name, safe='')}"
    return Response(content, media_type=_ZIP, headers={"Content-Disposition": disposition})


@router.post("/import-kb", status_code=201, openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT, upload=True)
def import_kb(
    sent: Sent,
    library: LibraryToEdit,
    name: FileName = _DEFAULT_NAME,
    new_name: str | None = None,
) -> Named:
    """Make a knowledge base of an export. It keeps its name, unless `new_name` is given."""
    exported = archives.read(archives.Archive(name, sent.content))
    new_name = bases.import_content(library.session, exported, name=new_name).strip()
    return Named(
        message=f"Imported {quoted(new_name)}. Publish it to cleanse with it.", name=new_name
    )


@router.post("/preview-kb", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT, upload=True)
def preview_kb(sent: Sent, library: LibraryToRead, name: FileName = _DEFAULT_NAME) -> Preview:
    """Tell what an export holds, and store nothing."""
    return _preview(library, None, archives.Archive(name, sent.content), sent.wording)


@router.post("/kbs/{kb}/import", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT, upload=True)
def import_into_draft(
    kb: str, sent: Sent, library: LibraryToEdit, name: FileName = _DEFAULT_NAME
) -> Done:
    """Make the draft equal to an export. Published versions stay as they are."""
    bases.replace_draft(library.session, kb, archives.read(archives.Archive(name, sent.content)))
    return Done(message=f"The draft now equals {name}.")


@router.post("/kbs/{kb}/preview-import", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT, upload=True)
def preview_import_into_draft(
    kb: str,
    sent: Sent,
    library: LibraryToRead,
    name: FileName = _DEFAULT_NAME,
) -> Preview:
    """Tell what an import would change in the draft, and store nothing.

    Each of `first_rows` has the action, the domain, what is concerned, and it before and after.
    """
    return _preview(library, kb, archives.Archive(name, sent.content), sent.wording)


def _preview(
    library: Library, kb: str | None, archive: archives.Archive, wording: Wording
) -> Preview:
    try:
        content = archives.read(archive)
    except InputError as error:
        return Preview.of_error(error, wording)
    changes = archives.changes_by_import(library, kb, content)
    in_order = sorted(changes, key=lambda change: list(_ACTIONS).index(change.action))
    return Preview(
        summary=f"This is an export of {quoted(content.label)}. {_summary(changes)}",
        first_rows=[_row_of(change) for change in in_order[:_MOST_CHANGES_SHOWN]],
        rows=len(changes),
        added=sum(change.action == "added" for change in changes),
    )


def _summary(changes: Sequence[Change]) -> str:
    if not changes:
        return "It would change nothing."
    counts = Counter(change.action for change in changes)
    parts = [
        f"{verb} {counted(counts[action], 'item')}"
        for action, verb in _ACTIONS.items()
        if counts[action]
    ]
    summary = f"It would {', '.join(parts)}."
    if len(changes) > _MOST_CHANGES_SHOWN:
        summary += f" These are the first {_MOST_CHANGES_SHOWN}."
    return summary


def _row_of(change: Change) -> list[str]:
    verb = _ACTIONS[change.action].capitalize()
    what = f"{change.part} {change.name}"
    return [verb, change.domain, what, change.before or "", change.after or ""]
