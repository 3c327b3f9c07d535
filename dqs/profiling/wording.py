"""Writing a profile's figures for people. The terminal, the report and Python all use this.

An estimate always starts with `~`.
"""

import re
from collections.abc import Sequence
from unicodedata import category

from dqs.profiling.records import ColumnProfile, Content, FittingDomain, Frequency

ESTIMATE_NOTE = "~ marks an estimate. All other figures are exact."
OVERVIEW_HEADINGS = ("Column", "Type", "Fits", "Blank", "Distinct", "Length")

_UNSEEN_CATEGORIES = ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp")
_STRAY_SPACES = re.compile(r"^ +| +$|  +")


def overview_row(column: ColumnProfile) -> list[str]:
    """Write the main figures of a column, in the order of `OVERVIEW_HEADINGS`."""
    return [
        shown(column.label),
        column.type.name.value,
        type_share(column),
        percent(column.blank / (column.blank + column.filled)) if column.blank else "",
        figure(column, "distinct", column.distinct),
        length_range(column),
    ]


def figure(column: ColumnProfile, field: str, number: int) -> str:
    """Write a number that belongs to this field of the column."""
    return _marked(f"{number:,}", field in column.estimated)


def type_share(column: ColumnProfile) -> str:
    """Write the share of cells that fit the column's type. Any cell is text, so that has none."""
    if column.type.name in (Content.TEXT, Content.EMPTY):
        return ""
    return _marked(percent(column.type.share), "type" in column.estimated)


def domain_share(domain: FittingDomain) -> str:
    """Write the share of cells that a domain recognises."""
    return _marked(percent(domain.share), domain.estimated)


def length_range(column: ColumnProfile) -> str:
    """Write the shortest and the longest length, as `3-12`, or as `5` if they are the same."""
    if column.lengths is None:
        return ""
    if column.lengths.shortest == column.lengths.longest:
        return str(column.lengths.longest)
    return f"{column.lengths.shortest}-{column.lengths.longest}"


def frequencies(column: ColumnProfile, field: str) -> list[tuple[str, str]]:
    """Write each text and count of the column's `commonest` or `shapes`."""
    entries: Sequence[Frequency] = getattr(column, field)
    return [(shown(entry.text), figure(column, field, entry.count)) for entry in entries]


def percent(share: float) -> str:
    """Write a share as a whole percentage, which is 0% or 100% only if it is exactly that."""
    text = f"{share:.0%}"
    if text == "0%" and share > 0:
        return "<1%"
    if text == "100%" and share < 1:
        return ">99%"
    return text


def shown(text: str) -> str:
    """Make all of a text visible: a stray space as `·`, and a hidden character as its code."""
    text = _STRAY_SPACES.sub(lambda spaces: "·" * len(spaces[0]), text)
    return "".join(map(_shown_character, text))


def _shown_character(character: str) -> str:
    if character != " " and category(character) in _UNSEEN_CATEGORIES:
        return ascii(character)[1:-1]
    return character


def _marked(text: str, is_estimate: bool) -> str:
    # An estimate claims no such precision as "more than 99%", so it drops the sign.
    return "~" + text.replace(">99%", "100%").replace("<1%", "0%") if is_estimate else text
