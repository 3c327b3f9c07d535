"""Printing for people and for programs. No cell reaches a terminal as a control code."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, TextIO

from dqs.cli.terminal.wording import COMMAND_LINE
from dqs.errors import counted
from dqs.messages import Message, worded
from dqs.reports.json_data import as_json_data

if TYPE_CHECKING:
    from dqs.jobs.knowledge.importing import ImportResult
    from dqs.store.rows import Edit

# The C0 and C1 control codes, and the characters that reorder or break the text around them.
_CONTROL_CODE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_WRAPPED_ROWS = 500  # Rich lays out a few hundred rows a second
_WIDEST_PADDING = 48
# These numbers are typed into other commands, so they get no separators of thousands.
_IDENTIFIERS = "id", "version", "row"
_STATUS_COLOURS = {"Corrected": "green", "New": "cyan", "Suggested": "yellow", "Invalid": "red"}


def visible(text: str) -> str:
    """Make a text safe for a terminal: word a message for it, and spell out control codes."""
    return _CONTROL_CODE.sub(lambda code: repr(code[0])[1:-1], worded(text, COMMAND_LINE))


def tell(message: str) -> None:
    """Say something to the user on standard error, so that it stays out of the result."""
    print(visible(message), file=sys.stderr)


def tell_edit(edit: Edit, noun: str) -> None:
    """Say how many entries an edit added, changed and removed, followed by its notes."""
    counts = {"added": edit.added, "changed": edit.changed, "removed": edit.removed}
    parts = [f"{verb} {counted(count, noun)}" for verb, count in counts.items() if count]
    tell(f"{', '.join(parts).capitalize()} in the draft." if parts else "Nothing changed.")
    for note in edit.notes:
        tell(note)


def tell_imported(imported: ImportResult, noun: str) -> None:
    """Say how many rows an import read and what it added, followed by its notes."""
    rows = counted(imported.rows, "row")
    tell(f"Read {rows} and added {counted(imported.added, noun)} to the draft.")
    for note in imported.notes:
        tell(note)


def print_json(data: object) -> None:
    """Print what a job returned as JSON, with any message in it worded for the command line."""
    print(json.dumps(as_json_data(data, COMMAND_LINE), indent=2))


def print_listing(rows: Sequence[object], headings: Sequence[str], as_json: bool) -> None:
    """Print records as JSON, or as a table with a heading for each of their fields."""
    if as_json:
        print_json(rows)
    elif rows:
        print_table(headings, rows)  # type: ignore[arg-type]
    else:
        tell("There are none.")


def print_fields(fields: Mapping[str, object]) -> None:
    """Print a line `name: value` for each field, with the values aligned."""
    width = max(map(len, fields)) + 1
    for name, value in fields.items():
        label = name.replace("_", "-") if name.isidentifier() else visible(name)
        text = _shown(value, grouped=name not in _IDENTIFIERS)
        print(f"{label + ':':{width}} {text}".rstrip())


def print_table(
    headings: Sequence[str],
    rows: Sequence[Iterable[object]],
    file: TextIO | None = None,
    *,
    counts: bool = True,
) -> None:
    """Print a table: wrapped to fit on a terminal, and elsewhere with one whole line for each row.

    Whole numbers get separators of thousands, unless `counts` is off, as for a user's own cells.
    """
    file = file or sys.stdout
    grouped = [counts and heading.lower() not in _IDENTIFIERS for heading in headings]
    texts = [list(map(_shown, row, grouped)) for row in [headings, *rows]]
    right_aligned = [type(cell) is int for cell in (rows[0] if rows else headings)]
    if file.isatty() and len(rows) <= _MOST_WRAPPED_ROWS:
        _print_wrapped(texts, right_aligned, file)
    else:
        _print_padded(texts, right_aligned, file)


def _print_padded(texts: list[list[str]], right_aligned: list[bool], file: TextIO) -> None:
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*texts, strict=True)]
    for row in texts:
        cells = (
            text.rjust(width) if right else text.ljust(width)
            for text, width, right in zip(row, widths, right_aligned, strict=True)
        )
        print("  ".join(cells).rstrip(), file=file)


def _print_wrapped(texts: list[list[str]], right_aligned: list[bool], file: TextIO) -> None:
    """Print a table through Rich. Cells go in as `Text`, so that none is read as Rich's markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    headings, *rows = texts
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, right in zip(headings, right_aligned, strict=True):
        table.add_column(Text(heading), justify="right" if right else "left", overflow="fold")
    for row in rows:
        cells = []
        for heading, text in zip(headings, row, strict=True):
            colour = _STATUS_COLOURS.get(text, "") if heading == "Status" else ""
            cells.append(Text(text, colour))
        table.add_row(*cells)
    Console(file=file).print(table)


def _shown(cell: object, grouped: bool = True) -> str:
    """Write a cell for a person to read. `grouped` gives a number separators of thousands."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, int):
        return f"{cell:,}" if grouped else str(cell)
    if isinstance(cell, float):
        return f"{cell:g}"
    if isinstance(cell, tuple):
        return ", ".join(map(_shown, cell))
    if isinstance(cell, datetime):
        return cell.astimezone().strftime("%Y-%m-%d %H:%M")
    if isinstance(cell, Message):
        return visible(cell)
    return "" if cell is None else visible(str(cell))
