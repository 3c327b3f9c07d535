"""Checking a rewrite, and editing the list of rewrites that a domain has.

A rewrite's pattern is RE2, which Arrow runs. In its replacement, `\\1` is the first group.
"""

import re
from collections.abc import Sequence
from unicodedata import normalize

from dqs.errors import ConflictError, InputError, not_found, quoted
from dqs.knowledge.checks import check_name, check_text
from dqs.knowledge.records import Domain, Rewrite
from dqs.messages import Command, Remedy
from dqs.text.keys import key

LONGEST_REPLACEMENT = 200

_ESCAPE = re.compile(r"\\.?", re.DOTALL)
# An escape, or the way in which another tool refers to a group: `$1`, `${1}`, `${name}` or `$&`.
_SPECIAL_IN_REPLACEMENT = re.compile(r"\\.?|\$(?:(?P<group>[0-9])|\{\w+\}|&)", re.DOTALL)
_ESCAPE_OF_REPLACEMENT = re.compile(r"\\[0-9\\$]")
# RE2 works on bytes, and these two can match in the middle of a character such as `é`.
_ESCAPES_THAT_CUT_CHARACTERS = (r"\B", r"\C")
_LOOK_AROUND = re.compile(r"\(\?<?[=!]")
_BACK_REFERENCE = re.compile(r"\\[1-9]")
_HOW_TO_REPLACE = (
    r"Write \1 to \9 for the groups, \0 for the whole match, \$ for a dollar sign"
    r" and \\ for a backslash."
)


def with_rewrite(
    rewrites: Sequence[Rewrite], name: str, pattern: str, replacement: str
) -> tuple[Rewrite, ...]:
    """Return the rewrites with one added at their end. Adding the same one again changes nothing.

    The pattern and the replacement are not trimmed, since a space in them has a meaning.
    """
    name = check_name(name, "rewrite")
    # Cells are rewritten in NFC, so a letter typed apart from its accent would match nothing.
    pattern = normalize("NFC", check_text(pattern, "pattern"))
    _check_pattern(pattern)
    _check_replacement(check_text(replacement, "replacement"), pattern)
    for stored in rewrites:
        if key(stored.name) != key(name):
            continue
        if (stored.pattern, stored.replacement) == (pattern, replacement):
            return tuple(rewrites)
        raise ConflictError(
            f"There is already a rewrite {quoted(name)}.",
            remedy=Remedy("Use ", Command("rewrite remove"), " first."),
        )
    return (*rewrites, Rewrite(name, pattern, replacement))


def without_rewrite(rewrites: Sequence[Rewrite], name: str, domain: str) -> tuple[Rewrite, ...]:
    """Return the rewrites with one removed. `domain` names their owner, for the error."""
    kept = tuple(rewrite for rewrite in rewrites if key(rewrite.name) != key(name))
    if len(kept) == len(rewrites):
        raise not_found("rewrite", name, (rewrite.name for rewrite in rewrites), domain)
    return kept


def with_rewrite_moved(
    rewrites: Sequence[Rewrite], name: str, position: int, domain: str
) -> tuple[Rewrite, ...]:
    """Return the rewrites with one at another position. The first is 1."""
    others = without_rewrite(rewrites, name, domain)
    if not 1 <= position <= len(rewrites):
        raise InputError(f"A position is from 1 to {len(rewrites)}, not {position}.")
    [moved] = set(rewrites) - set(others)
    return (*others[: position - 1], moved, *others[position - 1 :])


def with_rewrite_entered(
    domain: Domain, new: Rewrite, replacing: str | None
) -> tuple[Rewrite, ...]:
    """Return a domain's rewrites with one added at their end, or in the place of another."""
    if replacing is None:
        return with_rewrite(domain.rewrites, *new)
    others = without_rewrite(domain.rewrites, replacing, domain.name)
    position = [key(rewrite.name) for rewrite in domain.rewrites].index(key(replacing)) + 1
    rewrites = with_rewrite(others, *new)
    if rewrites == others:
        raise ConflictError(f"There is already a rewrite {quoted(new.name)}.")
    return with_rewrite_moved(rewrites, new.name, position, domain.name)


def replacement_for_re2(replacement: str) -> str:
    """Translate a replacement for RE2, to which a dollar sign is nothing special."""
    return _ESCAPE.sub(lambda escape: "$" if escape[0] == r"\$" else escape[0], replacement)


def _check_pattern(pattern: str) -> None:
    if not pattern:
        raise InputError("A pattern cannot be empty.")
    for escape in _ESCAPE.findall(pattern):
        if escape in _ESCAPES_THAT_CUT_CHARACTERS:
            raise InputError(
                f"A rewrite cannot use {escape}, which can match in the middle of a character.",
                remedy=r"Match the neighbours in groups, and put them back with \1 and \2.",
            )
    if complaint := _complaint_of_re2(pattern, ""):
        raise InputError(f"This pattern cannot be used. {complaint}.", remedy=_advice_on(pattern))


def _advice_on(bad_pattern: str) -> str:
    if _LOOK_AROUND.search(bad_pattern):
        return (
            "A pattern cannot look ahead or behind. Match the neighbour in a group, and put it"
            r" back with \1 in the replacement."
        )
    if _BACK_REFERENCE.search(bad_pattern):
        return r"A pattern cannot refer back to a group. Write \1 only in the replacement."
    return r"To match one of ( ) [ ] { } . * + ? ^ $ | \ itself, put a backslash before it."


def _check_replacement(replacement: str, pattern: str) -> None:
    if len(replacement) > LONGEST_REPLACEMENT:
        raise InputError(f"A replacement has at most {LONGEST_REPLACEMENT} characters.")
    for special in _SPECIAL_IN_REPLACEMENT.finditer(replacement):
        if group := special["group"]:
            raise InputError(
                f"${group} does not stand for a group in a replacement.",
                remedy=rf"Write \{group} for the group, or \${group} for the text ${group}.",
            )
        if not _ESCAPE_OF_REPLACEMENT.fullmatch(special[0]):
            raise InputError(
                f"{special[0]} has no meaning in a replacement.", remedy=_HOW_TO_REPLACE
            )
        if _BACK_REFERENCE.fullmatch(special[0]) and _complaint_of_re2(pattern, special[0]):
            raise InputError(
                f"The replacement has {special[0]}, but the pattern has no such group.",
                remedy=r"Put ( ) around each part to keep. The first is \1, and the second \2.",
            )


def _complaint_of_re2(pattern: str, replacement: str) -> str | None:
    """Try the two out, and return what RE2 has against them, if anything."""
    import pyarrow as pa  # slow to load
    import pyarrow.compute as pc

    try:
        pc.replace_substring_regex(pa.array([""]), pattern, replacement)
    except pa.ArrowInvalid as error:
        return str(error)
    return None
