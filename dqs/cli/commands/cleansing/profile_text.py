"""Laying a profile out for a terminal, with one line for each column in each of its tables."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from dqs.cli.terminal.printing import visible
from dqs.jobs.profile.result import Profile
from dqs.profiling import wording
from dqs.profiling.records import ColumnProfile

_SIZE_WITHOUT_A_TERMINAL = 120, 24
_NARROWEST_LAYOUT = 80
_MOST_CONCERNS = 25
_GAP = "  "
_SHORTEST_CLIPPED = 12
_SHARE_OF_WIDTH_FOR_LABELS = 0.25
_SHARE_OF_WIDTH_FOR_SHAPES = 0.33
_FIGURE_HEADINGS = ("Fits", "Blank", "Distinct", "Length")

_NEEDS_NO_QUOTES = re.compile(r"\w[\w@=./-]*")
# Every shell leaves these alone between double quotes, cmd.exe too, which knows no single ones.
_SAFE_IN_DOUBLE_QUOTES = re.compile(r"[\w @=./(),:;#&'*+<>?\[\]{}|~^-]*")
_POWERSHELL_QUOTE = re.compile("['‘’‚‛]")


def profile_lines(profile: Profile) -> Iterator[str]:
    """Yield the lines to print: what needs attention, the figures, and the options to copy."""
    width = max(shutil.get_terminal_size(_SIZE_WITHOUT_A_TERMINAL).columns, _NARROWEST_LAYOUT)
    yield visible(profile.title)
    if profile.attention:
        yield from ["", "Needs attention:"]
    for concern in profile.attention[:_MOST_CONCERNS]:
        yield from _list_item(visible(concern.text), width)
    if len(profile.attention) > _MOST_CONCERNS:
        yield f"- And {len(profile.attention) - _MOST_CONCERNS:,} more, which --report lists."
    if profile.columns:
        yield from ["", *_overview(profile.columns, width)]
    if filled_columns := [column for column in profile.columns if column.filled]:
        yield from ["", *_commonest(filled_columns, width)]
    if profile.has_estimates:
        yield from ["", wording.ESTIMATE_NOTE]
    yield ""
    if profile.map:
        yield "To cleanse the columns that clearly fit, give `dqs cleanse` the source and:"
        yield "  " + visible(map_as_options(profile.kb, profile.map))
    else:
        yield visible(f"No column can be mapped to a domain of {profile.kb} with confidence.")


def map_as_options(kb: str, map: Mapping[str, str]) -> str:
    """Write the options of `dqs cleanse`, so that they can be pasted into a shell.

    A line break in a heading becomes a space, by which the column is found too. A heading with any
    other control code cannot be pasted, and is left out.
    """
    options = [f"--kb {shell_word(kb)}"]
    for heading, domain in map.items():
        pair = f"{' '.join(heading.split())}={domain}"
        if visible(pair) == pair:
            options.append(f"--map {shell_word(pair)}")
    return " ".join(options)


def shell_word(text: str, for_powershell: bool = os.name == "nt") -> str:
    """Quote a text so that a shell passes it on unchanged, as one argument."""
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    if _SAFE_IN_DOUBLE_QUOTES.fullmatch(text):
        return f'"{text}"'
    if for_powershell:
        return "'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", text) + "'"
    return shlex.quote(text)


def _list_item(text: str, width: int) -> Iterator[str]:
    """Wrap a text behind a dash. `textwrap` does not know that some characters take two places."""
    marker = "- "
    for line in Text(text).wrap(Console(), width - len(marker)):
        yield marker + line.plain.rstrip()
        marker = "  "


def _overview(columns: Sequence[ColumnProfile], width: int) -> Iterator[str]:
    """Lay out each column's figures and its best domain. Long labels give way to the rest."""
    rows = [[*wording.OVERVIEW_HEADINGS, "Domain"]]
    rows += [[*wording.overview_row(column), _best_domain(column)] for column in columns]
    label_width, *other_widths = _widths(rows)
    room = width - sum(other_widths) - len(_GAP) * len(other_widths)
    return _table(rows, [min(label_width, max(room, _SHORTEST_CLIPPED)), *other_widths])


def _best_domain(column: ColumnProfile) -> str:
    if not column.domains:
        return ""
    return f"{wording.shown(column.domains[0].name)} {wording.domain_share(column.domains[0])}"


def _commonest(columns: Sequence[ColumnProfile], width: int) -> Iterator[str]:
    """Lay out as many of each column's commonest values and shapes as its line has room for."""
    labels = [wording.shown(column.label) for column in columns]
    longest_label = max(map(cell_len, ["Column", *labels]))
    label_width = min(longest_label, int(width * _SHARE_OF_WIDTH_FOR_LABELS))
    shapes_width = int(width * _SHARE_OF_WIDTH_FOR_SHAPES)
    values_width = width - label_width - shapes_width - 2 * len(_GAP)
    rows = [["Column", "Commonest values", "Commonest shapes"]]
    for label, column in zip(labels, columns, strict=True):
        values = _as_many_as_fit(wording.frequencies(column, "commonest"), values_width)
        shapes = _as_many_as_fit(wording.frequencies(column, "shapes"), shapes_width)
        rows.append([label, values or "(none stands out)", shapes])
    return _table(rows, [label_width, values_width, shapes_width])


def _as_many_as_fit(frequencies: Sequence[tuple[str, str]], width: int) -> str:
    """List texts with their counts. The first is clipped if need be, but its count never is."""
    line = ""
    for text, count in frequencies:
        suffix = f" ({count})"
        if not line:
            line = _clipped(text, width - len(suffix)) + suffix
        elif cell_len(longer_line := f"{line}, {text}{suffix}") <= width:
            line = longer_line
        else:
            break
    return line


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(cell_len, texts)) for texts in zip(*rows, strict=True)]


def _table(rows: Sequence[Sequence[str]], widths: Sequence[int]) -> Iterator[str]:
    """Align the rows, of which the first has the headings. Figures go to the right."""
    for row in rows:
        cells = [
            text.rjust(width)
            if heading in _FIGURE_HEADINGS
            else set_cell_size(_clipped(text, width), width)
            for heading, text, width in zip(rows[0], row, widths, strict=True)
        ]
        yield _GAP.join(cells).rstrip()


def _clipped(text: str, width: int) -> str:
    """Cut a text to so many places of a terminal, where a Chinese character takes two."""
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"
