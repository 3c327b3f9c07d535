"""The routes that list, complete and edit a domain's values."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from dqs.errors import InputError, counted, quoted
from dqs.jobs.knowledge import browsing
from dqs.jobs.knowledge import values as value_jobs
from dqs.knowledge.records import Kind
from dqs.messages import worded
from dqs.store.rows import Edit
from dqs.web.access import Caller, Permission, needs
from dqs.web.api.answers import (
    DOMAIN,
    Answer,
    Body,
    Completion,
    Completions,
    Done,
    Limit,
    Offset,
    new_router,
)
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead
from dqs.web.questions import asking_about_the_target

router = new_router()

_MOST_COMPLETIONS = 8
_MOST_ADDED = 2_000
# The other actions take any number of values.
_VALUES_TAKEN = {"lead": 1, "correct": 2}
_ROLES = {
    Kind.LEADING: ("a leading value", "leading values"),
    Kind.SYNONYM: ("a synonym of", "synonyms of"),
    Kind.ERROR: ("an error for", "errors for"),
    Kind.INVALID: ("an invalid value", "invalid values"),
    Kind.PLACEHOLDER: ("a placeholder", "placeholders"),
}

Texts = Annotated[list[str], Field(min_length=1, max_length=1000)]


class ValueEdit(Body):
    """An edit of a domain's values.

    `add` takes a leading value and its synonyms, and `merge` a value and those whose groups join
    its group. `correct` takes an error and its correction, and `lead` the one value that is to
    lead. `invalid`, `placeholder` and `remove` apply to each value.
    """

    action: Literal["add", "merge", "lead", "correct", "invalid", "placeholder", "remove"]
    values: Texts


class Marking(Body):
    """Values, and the kind that they are to have. Synonyms and errors belong to `target`.

    A target that the domain lacks is added as a leading value only with `new`.
    """

    values: Texts
    kind: Kind
    target: str | None = None
    new: bool = False


class Adding(Marking):
    """Values to add, all of one kind. One leading value may come with `synonyms`."""

    values: Annotated[list[str], Field(min_length=1)]
    synonyms: list[str] = Field(default_factory=list)


class Merging(Body):
    """Values whose groups are to join the group of `target`."""

    values: Texts
    target: str


class ValueRenaming(Body):
    """A value and its new text. With `keep`, the old text stays as a synonym."""

    value: str
    new_text: str
    keep: bool = False


class ValueGroup(Answer):
    """A value with its other spellings. A synonym or an error that is listed alone has a target."""

    value: str
    kind: Kind
    synonyms: list[str]
    errors: list[str]
    target: str | None


class ValuePage(Answer):
    """Some of a domain's groups. `total` counts the matching ones on all pages."""

    total: int
    groups: list[ValueGroup]


class Edited(Done):
    """How many values an edit added, changed and removed. `notes` repeats its warnings."""

    added: int
    changed: int
    removed: int
    notes: list[str]


@router.get(f"{DOMAIN}/values")
@needs(Permission.READ)
def list_values(
    kb: str,
    domain: str,
    library: LibraryToRead,
    search: str = "",
    kind: Kind | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> ValuePage:
    """List the groups, or the values of one kind, that hold the search text."""
    page = browsing.values(library, kb, domain, search, offset, limit, kind)
    return ValuePage.model_validate(page)


@router.get(f"{DOMAIN}/completions")
@needs(Permission.READ)
def complete_value(kb: str, domain: str, library: LibraryToRead, search: str = "") -> Completions:
    """List leading values and synonyms that begin with a text, or if none do, that hold it."""
    values = browsing.completions(library, kb, domain, search, _MOST_COMPLETIONS)
    return Completions(
        completions=[
            Completion(value=text, note=f"synonym of {target}" if target else "")
            for text, _, target in values
        ]
    )


@router.post(f"{DOMAIN}/values")
@needs(Permission.EDIT)
def edit_values(
    kb: str, domain: str, body: ValueEdit, library: LibraryToEdit, caller: CurrentCaller
) -> Edited:
    """Edit the values of a domain in the draft."""
    expected = _VALUES_TAKEN.get(body.action)
    if expected is not None and len(body.values) != expected:
        raise InputError(f"{body.action} takes exactly {counted(expected, 'value')}.")
    edit = getattr(value_jobs, body.action)(library.session, kb, domain, *body.values)
    message = "Saved the values."
    if body.action == "lead":
        message = f"{_named(body.values)} now leads its group."
    elif body.action == "remove":
        others = edit.removed - len(body.values)
        along = f", with {counted(others, 'other spelling')}" if others > 0 else ""
        message = f"Removed {_named(body.values)}{along}."
    return _edited(caller, edit, message)


@router.post(f"{DOMAIN}/add-values")
@needs(Permission.EDIT)
def add_values(
    kb: str, domain: str, body: Adding, library: LibraryToEdit, caller: CurrentCaller
) -> Edited:
    """Add values of one kind. One leading value that is stored in another spelling is respelt."""
    session, texts = library.session, body.values
    is_one_group = body.kind is Kind.LEADING and len(texts) == 1 and body.target is None
    if body.synonyms and not is_one_group:
        raise InputError("Synonyms go with one leading value. For many groups, import a list.")
    _refuse_what_needs_an_import(texts + body.synonyms)
    if is_one_group:
        edit = value_jobs.add(session, kb, domain, texts[0], *body.synonyms)
    else:
        with asking_about_the_target():
            edit = value_jobs.add_each(
                session, kb, domain, body.kind, *texts, target=body.target, new=body.new
            )
    return _edited(caller, edit, _addition_in_words(body, edit))


@router.post(f"{DOMAIN}/mark-values")
@needs(Permission.EDIT)
def mark_values(
    kb: str, domain: str, body: Marking, library: LibraryToEdit, caller: CurrentCaller
) -> Edited:
    """Change the kind of stored values, or move them to another target."""
    with asking_about_the_target():
        edit = value_jobs.mark(
            library.session, kb, domain, body.kind, *body.values, target=body.target, new=body.new
        )
    return _edited(caller, edit, f"Marked {_named(body.values)} as {_role(body)}.")


@router.post(f"{DOMAIN}/merge-values")
@needs(Permission.EDIT)
def merge_values(
    kb: str, domain: str, body: Merging, library: LibraryToEdit, caller: CurrentCaller
) -> Edited:
    """Join groups into one. Their leading values become synonyms."""
    edit = value_jobs.merge(library.session, kb, domain, body.target, *body.values)
    others = [text for text in body.values if text != body.target]
    return _edited(caller, edit, f"Merged {_named(others)} into {quoted(body.target)}.")


@router.post(f"{DOMAIN}/rename-value")
@needs(Permission.EDIT)
def rename_value(
    kb: str, domain: str, body: ValueRenaming, library: LibraryToEdit, caller: CurrentCaller
) -> Edited:
    """Give a value another text. Its synonyms and errors follow it."""
    edit = value_jobs.rename(library.session, kb, domain, body.value, body.new_text, keep=body.keep)
    return _edited(caller, edit, f"Renamed {_named([body.value])} to {_named([body.new_text])}.")


def _refuse_what_needs_an_import(texts: Sequence[str]) -> None:
    if len(texts) > _MOST_ADDED:
        raise InputError(f"That is over {_MOST_ADDED:,} values. Import them as a list.")
    if any("\t" in text.strip() for text in texts):
        raise InputError("That is more than one column. Paste one column, or import it as a list.")


def _edited(caller: Caller, edit: Edit, message: str) -> Edited:
    if not (edit.added or edit.changed or edit.removed):
        message = "Nothing changed: the draft has that already."
    notes = [worded(note, caller.wording) for note in edit.notes]
    return Edited(
        message=message,
        warnings=notes,
        added=edit.added,
        changed=edit.changed,
        removed=edit.removed,
        notes=notes,
    )


def _addition_in_words(body: Adding, edit: Edit) -> str:
    if body.synonyms:
        return f"Added {_named(body.values)} with {counted(len(body.synonyms), 'synonym')}."
    if body.kind is Kind.LEADING and not edit.added:
        return f"Changed the spelling to {_named(body.values)}."
    known = len(body.values) - edit.added - edit.changed
    if known > 0:
        stored = counted(edit.added + edit.changed, "value")
        return f"Added {stored}, and skipped {known:,} that the domain has."
    return f"Added {_named(body.values)} as {_role(body)}."


def _named(texts: Sequence[str]) -> str:
    return quoted(texts[0].strip()) if len(texts) == 1 else counted(len(texts), "value")


def _role(body: Marking) -> str:
    for_one, for_several = _ROLES[body.kind]
    role = for_one if len(body.values) == 1 else for_several
    return f"{role} {_named([body.target])}" if body.target else role
