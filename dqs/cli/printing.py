"""Printing for people and for programs. No cell reaches a terminal as a control code."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, TextIO

from dqs.cli.wording import COMMAND_LINE
from dqs.errors import counted
from dqs.messages import worded
from dqs.reports.json_data import plain

if TYPE_CHECKING:
    from dqs.jobs.knowledge.importing import Imported
    from dqs.store.rows import Edit

# C0 and C1 codes, and those that reorder or break the text around them.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_RICH_ROWS = 500  # Rich lays out a few hundred rows a second
_WIDEST_PADDING = 48
_EDITS = "added", "changed", "removed"
# These numbers are typed into other commands, so they get no separators of thousands.
_IDENTIFIERS = "id", "version", "row"
_COLOURS = {"Corrected": "green", "New": "cyan", "Suggested": "yellow", "Invalid": "red"}


def visible(text: str) -> str:
    return _CONTROL.sub(lambda code: repr(code[0])[1:-1], text)


def tell(message: str) -> None:
    """Say something to the user, apart from the result."""
    print(visible(worded(message, COMMAND_LINE)), file=sys.stderr)


def tell_edit(edit: Edit, noun: str) -> None:
    parts = [f"{verb} {counted(n, noun)}" for verb in _EDITS if (n := getattr(edit, verb))]
    tell(f"{', '.join(parts).capitalize()} in the draft." if parts else "Nothing changed.")
    for note in edit.notes:
        tell(note)


def tell_imported(imported: Imported, noun: str) -> None:
    added, rows = counted(imported.added, noun), counted(imported.rows, "row")
    for line in (f"Read {rows} and added {added} to the draft.", *imported.notes):
        tell(line)


def print_json(data: object) -> None:
    print(json.dumps(plain(data), indent=2))


def print_listing(rows: Sequence[object], headings: Sequence[str], as_json: bool) -> None:
    if as_json:
        print_json(rows)
    elif rows:
        print_table(headings, rows)  # type: ignore[arg-type]
    else:
        tell("There are none.")


def print_fields(fields: Mapping[str, object]) -> None:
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
    """Print rows wrapped to fit on a terminal; elsewhere a line for each, with nothing cut.

    Whole numbers get separators of thousands, unless `counts` is off, as for a user's own cells.
    """
    file = file or sys.stdout
    numeric = [type(cell) is int for cell in rows[0]] if rows else [False] * len(headings)
    grouped = [counts and heading.lower() not in _IDENTIFIERS for heading in headings]
    texts = [list(map(_shown, row, grouped)) for row in [headings, *rows]]
    if file.isatty() and len(rows) <= _MOST_RICH_ROWS:
        _print_rich(texts, numeric, file)
        return
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*texts, strict=True)]
    pads = [str.rjust if right else str.ljust for right in numeric]
    for row in texts:
        cells = (pad(text, width) for pad, text, width in zip(pads, row, widths, strict=True))
        print("  ".join(cells).rstrip(), file=file)


def _print_rich(texts: list[list[str]], numeric: list[bool], file: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, right in zip(texts[0], numeric, strict=True):
        table.add_column(Text(heading), justify="right" if right else "left", overflow="fold")
    for row in texts[1:]:
        styles = (_COLOURS if heading == "Status" else {} for heading in texts[0])
        table.add_row(*(Text(t, s.get(t, "")) for t, s in zip(row, styles, strict=True)))
    Console(file=file).print(table)


def _shown(cell: object, grouped: bool = True) -> str:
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
    return "" if cell is None else visible(str(cell))
