"""Picking out what needs a steward's attention in a profile, the gravest first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dqs.errors import quoted, some_quoted
from dqs.profiling import wording
from dqs.profiling.headings import promised_content
from dqs.profiling.records import ColumnProfile, Content
from dqs.text.keys import key

_MOST_COLUMNS_NAMED = 8
_EXAMPLES = 2
_DIGITS_OF_A_LOCAL_NUMBER = 7
_PLURALS = {
    Content.BOOLEAN: "yes and no",
    Content.INTEGER: "integers",
    Content.DECIMAL: "numbers",
    Content.IDENTIFIER: "identifiers",
    Content.DATE: "dates",
    Content.TIMESTAMP: "dates with times",
    Content.TIME: "times",
    Content.PHONE: "phone numbers",
    Content.EMAIL: "e-mail addresses",
    Content.URL: "URLs",
    Content.POSTAL_CODE: "postal codes",
    Content.ADDRESS: "street addresses",
    Content.TEXT: "other text",
}
# Cells of these types are unmistakable, so under a heading that promises another they are amiss.
_UNMISTAKABLE = {Content.EMAIL, Content.URL, Content.PHONE, Content.DATE, Content.TIMESTAMP}
# For each count of cells that should be 0, its field and how its concern begins.
_BLEMISHES = {
    "invisible_characters": "Cells with invisible characters",
    "placeholders": "Cells that seem to be placeholders",
    "stray_spaces": "Cells with stray spaces",
    "line_breaks": "Cells with line breaks",
}


@dataclass(frozen=True)
class Concern:
    """Something to look at: its kind, the positions of its columns, and a sentence about it."""

    kind: str
    positions: tuple[int, ...]
    text: str


def concerns_about(columns: Sequence[ColumnProfile]) -> tuple[Concern, ...]:
    """List what needs attention. A blemish that many columns share is one concern."""
    return (
        *_wrong_headings(columns),
        *_repeated_headings(columns),
        *_short_phones(columns),
        *_misfits(columns),
        *_blemishes(columns),
        *_empty_columns(columns),
    )


def _wrong_headings(columns: Sequence[ColumnProfile]) -> Iterator[Concern]:
    """Find the columns that lack what their heading promises, and where that is instead."""
    promises = {column.position: promised_content(column.name) for column in columns}
    for column in columns:
        promised = promises[column.position]
        if promised is None or _holds(column, promised):
            continue
        holders = [
            other
            for other in columns
            if _holds(other, promised) and promises[other.position] is not promised
        ]
        # Many tables have a date whose heading does not say so. It has not slipped from elsewhere.
        if promised is Content.DATE or promised not in _UNMISTAKABLE:
            holders = []
        if not holders and column.type.name not in _UNMISTAKABLE:
            continue
        held = _PLURALS.get(column.type.name)
        problem = f"holds {held}, not" if held else "holds no"
        text = f"{_named(column)} {problem} {_PLURALS[promised]}."
        if holders:
            text += f" The {_PLURALS[promised]} are under {_listed(list(map(_named, holders)))}."
        yield Concern("wrong_heading", _positions([column, *holders]), text)


def _repeated_headings(columns: Sequence[ColumnProfile]) -> Iterator[Concern]:
    uses = Counter(key(column.name) for column in columns)
    repeated = [column for column in columns if key(column.name) and uses[key(column.name)] > 1]
    if repeated:
        names = [f"{_named(column)} (column {column.position})" for column in repeated]
        text = f"Columns that share a heading: {_listed(names)}."
        yield Concern("repeated_heading", _positions(repeated), text)


def _short_phones(columns: Sequence[ColumnProfile]) -> Iterator[Concern]:
    """Name the columns of local numbers, to explain why no domain of phones fits them."""
    for column in columns:
        local_count = sum(
            shape.count
            for shape in column.shapes
            if shape.text.count("9") == _DIGITS_OF_A_LOCAL_NUMBER
        )
        if column.type.name is Content.PHONE and 2 * local_count > column.filled:
            text = f"Most numbers in {_named(column)} have 7 digits, so they may lack an area code."
            yield Concern("short_phones", (column.position,), text)


def _misfits(columns: Sequence[ColumnProfile]) -> Iterator[Concern]:
    """Name the columns in which some cells are not of the type. Addresses vary too much to say."""
    for column in columns:
        if column.type.misfits and column.type.name is not Content.ADDRESS:
            text = (
                f"{_named(column)} holds {_PLURALS[column.type.name]}"
                f" ({wording.type_share(column)}), but also"
                f" {some_quoted(column.type.misfits, _EXAMPLES)}"
            )
            yield Concern("misfits", (column.position,), text if text.endswith("…") else f"{text}.")


def _blemishes(columns: Sequence[ColumnProfile]) -> Iterator[Concern]:
    for field, opening in _BLEMISHES.items():
        blemished = [column for column in columns if getattr(column, field)]
        blemished.sort(key=lambda column: getattr(column, field), reverse=True)
        if blemished:
            counts = [_count_in(column, field) for column in blemished]
            yield Concern(field, _positions(blemished), f"{opening}: {_listed(counts)}.")


def _empty_columns(columns: Sequence[ColumnProfile]) -> Iterator[Concern]:
    empty = [column for column in columns if column.blank and not column.filled]
    if empty:
        text = f"Columns that are all blank: {_listed(list(map(_named, empty)))}."
        yield Concern("empty", _positions(empty), text)


def _holds(column: ColumnProfile, content: Content) -> bool:
    held = column.type.name
    return held is content or (held is Content.TIMESTAMP and content is Content.DATE)


def _count_in(column: ColumnProfile, field: str) -> str:
    text = f"{getattr(column, field):,} in {_named(column)}"
    if field == "placeholders":
        return f"{text} (such as {quoted(column.commonest_placeholders[0].text)})"
    return text


def _named(column: ColumnProfile) -> str:
    return quoted(column.label) if column.name.strip() else f"column {column.position}"


def _listed(items: list[str]) -> str:
    text = ", ".join(items[:_MOST_COLUMNS_NAMED])
    left_out = len(items) - _MOST_COLUMNS_NAMED
    return f"{text} and {left_out:,} more" if left_out > 0 else text


def _positions(columns: Sequence[ColumnProfile]) -> tuple[int, ...]:
    return tuple(column.position for column in columns)
