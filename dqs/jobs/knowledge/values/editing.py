"""Adding, changing, removing and listing the values of a domain."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

from dqs.errors import InputError, quoted
from dqs.jobs.knowledge import outlines
from dqs.jobs.knowledge.values import checking, in_composites
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_text, entered
from dqs.knowledge.records import REJECTED, Kind, Value
from dqs.knowledge.value_edits import Groups
from dqs.messages import Command, Message, Option, Remedy
from dqs.store.rows import Edit
from dqs.text.keys import key

if TYPE_CHECKING:
    from dqs.store.drafts.domains import DomainRow

_KINDS_WITH_A_TARGET = (Kind.SYNONYM, Kind.ERROR)
_MOST_TYPE_NOTES = 3


def add(session: Session, kb: str, domain: str, leading: str, *synonyms: str) -> Edit:
    """Add a leading value with its synonyms, or add synonyms to one that is stored.

    A stored value that is given alone takes the spelling given. Beside synonyms it only names its
    group, and stays as it is.
    """
    with _editing_values(session, kb, domain, [leading, *synonyms]) as (groups, edit):
        groups.add(leading, synonyms)
        if not synonyms:
            groups.lead(leading)
        edit.notes += other_spelling_notes(groups, [leading])
    return edit


def add_each(
    session: Session,
    kb: str,
    domain: str,
    kind: Kind,
    *values: str,
    target: str | None = None,
    new: bool = True,
) -> Edit:
    """Add values of one kind, and refuse one that is stored as something else.

    `target` and `new` are as for `mark`.
    """
    with _editing_as(session, kb, domain, kind, values, target, new) as (groups, edit):
        for value in values:
            groups.add_as(value, kind, target)
        if kind is Kind.LEADING:
            edit.notes += other_spelling_notes(groups, values)
    return edit


def mark(
    session: Session,
    kb: str,
    domain: str,
    kind: Kind | str,
    *values: str,
    target: str | None = None,
    new: bool = False,
) -> Edit:
    """Make stored values into values of another kind.

    Synonyms and errors need the `target` that they belong to. If the domain lacks it, it is added
    only with `new`.
    """
    if kind not in list(Kind):
        raise InputError(f"A value's kind is one of {', '.join(Kind)}, not {kind!r}.")
    with _editing_as(session, kb, domain, Kind(kind), values, target, new) as (groups, edit):
        groups.change_kind(values, Kind(kind), target)
    return edit


def merge(session: Session, kb: str, domain: str, leading: str, *others: str) -> Edit:
    """Join the groups of the other values to the group of `leading`."""
    with _editing_values(session, kb, domain, [leading, *others]) as (groups, edit):
        groups.merge(leading, others)
    return edit


def lead(session: Session, kb: str, domain: str, value: str) -> Edit:
    """Make a value lead its group, or respell the one that leads."""
    with _editing_values(session, kb, domain, [value]) as (groups, edit):
        groups.lead(value)
    return edit


def rename(
    session: Session, kb: str, domain: str, value: str, new_text: str, *, keep: bool = False
) -> Edit:
    """Give a value another text. With `keep`, the old text stays in its group as a synonym."""
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        with _editing_row(row, [value, new_text]) as (groups, edit):
            groups.rename(value, new_text, keep=keep)
        _carry_rejections_over(row, value, entered(new_text))
        in_composites.follow_rename(draft, row, entered(value), entered(new_text))
    return edit


def correct(
    session: Session, kb: str, domain: str, wrong: str, right: str, *, new: bool = True
) -> Edit:
    """Store an error. With `new`, a correction that the domain lacks becomes a leading value."""
    return add_each(session, kb, domain, Kind.ERROR, wrong, target=right, new=new)


def invalid(session: Session, kb: str, domain: str, *values: str) -> Edit:
    """Store values that are invalid and have no correction."""
    return add_each(session, kb, domain, Kind.INVALID, *values)


def placeholder(session: Session, kb: str, domain: str, *values: str) -> Edit:
    """Store values, such as `N/A`, that stand for a blank."""
    return add_each(session, kb, domain, Kind.PLACEHOLDER, *values)


def remove(session: Session, kb: str, domain: str, *values: str) -> Edit:
    """Remove values or rejected guesses. A leading value takes its synonyms and errors with it."""
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        keys = {key(entered(value)) for value in values}
        rejections = [(text, target) for text, target in row.rejections() if key(text) in keys]
        row.edit_rejections(remove=rejections)
        rejected_keys = {key(text) for text, _ in rejections}
        with row.editing_values(values) as (groups, edit):
            keys_before = _usable_keys(groups)
            # A text that was only a rejected guess is gone now, and is not reported as missing.
            groups.remove(
                value for value in values if groups.get(value) or key(value) not in rejected_keys
            )
            gone = keys_before - _usable_keys(groups)
            in_composites.refuse_written_by_a_rule(draft, row, gone)
    edit.removed += len(rejections)
    return edit


def list_values(session: Session, kb: str, domain: str) -> Sequence[Value]:
    """List a domain's values group by group, followed by the guesses that were rejected."""
    stored = outlines.whole_domain(session, kb, domain)
    rejected = [Value(text, cast(Kind, REJECTED), target) for text, target in stored.rejections]
    return [*Groups(stored.values, stored.settings.case_sensitive).by_group(), *rejected]


def other_spelling_notes(groups: Groups, texts: Iterable[str]) -> list[str]:
    """Return a note if a text was taken for a leading value that is spelt otherwise."""
    for text in texts:
        stored = groups.get(text)
        if stored and stored.kind is Kind.LEADING and stored.text != text.strip():
            fact = (
                f"{quoted(text.strip())} is the value {quoted(stored.text)}, whose spelling stays."
            )
            return [Message(fact, Remedy(" Change it with ", Command("value rename"), "."))]
    return []


def _carry_rejections_over(row: DomainRow, old: str, new: str) -> None:
    """Keep the guesses that were rejected for a value rejected under its new text."""
    old_hash = row.values.hash_of(old)
    stale = [
        (text, guess) for text, guess in row.rejections() if row.values.hash_of(guess) == old_hash
    ]
    row.edit_rejections(remove=stale)
    row.edit_rejections(add=[(text, new) for text, _ in stale])


@contextmanager
def _editing_as(
    session: Session,
    kb: str,
    domain: str,
    kind: Kind,
    values: Sequence[str],
    target: str | None,
    new: bool,
) -> Iterator[tuple[Groups, Edit]]:
    """Yield the groups for an edit that stores values of one kind, once their target is checked."""
    if kind in _KINDS_WITH_A_TARGET and target is None:
        give_it = Remedy("Give ", Option("target"), ".")
        raise InputError(f"Say which value the {kind} belongs to.", remedy=give_it)
    if kind not in _KINDS_WITH_A_TARGET and target is not None:
        raise InputError(f"Only a synonym or an error belongs to a value such as {quoted(target)}.")
    spellings = [*values] if target is None else [*values, entered(target)]
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        if target is not None and not new:
            checking.refuse_unknown_target(row, entered(target))
        with _editing_row(row, spellings, makes_list=kind is not Kind.ERROR) as (groups, edit):
            keys_before = _usable_keys(groups)
            yield groups, edit
            gone = keys_before - _usable_keys(groups)
            in_composites.refuse_written_by_a_rule(draft, row, gone)


@contextmanager
def _editing_values(
    session: Session, kb: str, domain: str, spellings: Sequence[str]
) -> Iterator[tuple[Groups, Edit]]:
    with session.editing(kb) as draft, _editing_row(draft.domain(domain), spellings) as editing:
        yield editing


@contextmanager
def _editing_row(
    row: DomainRow, spellings: Sequence[str], makes_list: bool = True
) -> Iterator[tuple[Groups, Edit]]:
    """Yield the groups that hold `spellings`, and the counts that are filled in afterwards.

    Each of the spellings that comes to lead a group is then held to the domain's type.
    """
    for spelling in spellings:
        check_text(spelling, "value")
    with row.editing_values(spellings, makes_list=makes_list) as (groups, edit):
        leading_before = _leading_among(groups, spellings)
        yield groups, edit
        type_notes = []
        for text in sorted(_leading_among(groups, spellings) - leading_before):
            checking.refuse_wrong_type(row.settings, text)
            type_notes += checking.exception_notes(row.settings, text)
        edit.notes += type_notes[:_MOST_TYPE_NOTES]


def _usable_keys(groups: Groups) -> set[str]:
    """Return the keys of the spellings that lead to a valid value."""
    unusable = Kind.INVALID, Kind.PLACEHOLDER
    return {groups.key(value.text) for value in groups if value.kind not in unusable}


def _leading_among(groups: Groups, spellings: Iterable[str]) -> set[str]:
    values = map(groups.get, spellings)
    return {value.text for value in values if value and value.kind is Kind.LEADING}
