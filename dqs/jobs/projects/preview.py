"""Showing how a project's file is read, and which domain each of its columns would get."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from dqs.cleansing.judges import Judges
from dqs.cleansing.plan import ALONE
from dqs.columnar.cells import as_text, columns_of
from dqs.errors import InputError, NotFoundError, quoted
from dqs.jobs.column_domains.suggest_map import first_cells, suggest_map
from dqs.jobs.projects.records import Project
from dqs.knowledge.records import KnowledgeBase
from dqs.tables.places import Source
from dqs.tables.reading import open_file, sheet_names, table_of
from dqs.tables.table import Table
from dqs.text.keys import key

_ROWS = 20
_EXAMPLES = 3
_LONGEST_CELL = 200


@dataclass
class PreviewRow:
    """A record, under the number that its row has in a spreadsheet. Long cells are cut."""

    number: int
    cells: list[str | None]


@dataclass
class PreviewColumn:
    """A column that can be mapped, its commonest cells, and its chosen or suggested domain."""

    name: str
    examples: list[str]
    domain: str | None = None


@dataclass
class Preview:
    """The start of a file, as it is read now. If it cannot be read, `fault` says why.

    `format` is None if not even that is known. `sheet` is the one of `sheets` that was read.
    """

    format: str | None = None
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    headings: list[str] = field(default_factory=list)
    rows: list[PreviewRow] = field(default_factory=list)
    columns: list[PreviewColumn] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    fault: str | None = None


class _Start(NamedTuple):
    """A preview without domains, and the count of each column's first cells."""

    preview: Preview
    samples: list[Counter[str]]


def start_of(project: Project) -> Preview:
    """Read the first rows. A fault is no error, since other reading options may mend it."""
    return _read_start(project.source()).preview


def preview_of(project: Project, judges: Judges) -> Preview:
    """Read the first rows, and give the columns their domains.

    They keep those that the steward chose. Domains are suggested only if none of those applies.
    """
    preview, samples = _read_start(project.source())
    chosen = project.choices.map
    domain_of, warnings = _still_applying(chosen or {}, preview.headings, judges.kb)
    if chosen is None or (chosen and not domain_of):
        domain_of, warnings = suggest_map(preview.headings, samples, judges), []
    columns = [replace(column, domain=domain_of.get(column.name)) for column in preview.columns]
    return replace(preview, columns=columns, warnings=preview.warnings + warnings)


@lru_cache(maxsize=16)  # the file never changes, and its page is shown again after each choice
def _read_start(source: Source) -> _Start:
    preview = Preview(sheet=source.sheet)
    try:
        preview.sheets = sheet_names(source)
        preview.sheet = source.sheet or next(iter(preview.sheets), None)
        with open_file(source) as file:
            preview.format = file.format.name
            table = table_of(file, source, ())
            preview.rows = _first_rows(table)
            samples = first_cells(table)
    except (InputError, NotFoundError) as error:
        return _Start(replace(preview, rows=[], fault=error.message), [])
    preview.headings = table.names
    preview.notes = table.notes.lines()
    uses = Counter(table.names)
    for heading, sample in zip(table.names, samples, strict=True):
        if heading.strip() and uses[heading] == 1:
            examples = [cell for cell, _ in sample.most_common(_EXAMPLES)]
            preview.columns.append(PreviewColumn(heading, examples))
    preview.warnings = [
        f"{count} columns are named {quoted(heading)}. To cleanse one, rename it in the file."
        for heading, count in uses.items()
        if heading.strip() and count > 1
    ]
    return _Start(preview, samples)


def _first_rows(table: Table) -> list[PreviewRow]:
    """Look at the first rows of a table, and leave them there to be read."""
    rows: list[PreviewRow] = []
    batches_seen = []
    for batch in table.batches:
        batches_seen.append(batch)
        shown = batch[: _ROWS - len(rows)]
        columns = [as_text(column).to_pylist() for column in columns_of(shown)]
        for number, *cells in zip(shown.index, *columns, strict=True):
            rows.append(PreviewRow(int(number), list(map(_shortened, cells))))
        if len(rows) == _ROWS:
            break
    table.batches = chain(batches_seen, table.batches)
    return rows


def _shortened(cell: str | None) -> str | None:
    return cell[:_LONGEST_CELL] + "…" if cell and len(cell) > _LONGEST_CELL else cell


def _still_applying(
    chosen: Mapping[str, str], headings: list[str], kb: KnowledgeBase
) -> tuple[dict[str, str], list[str]]:
    """Keep the pairs of a map whose column and domain are there, and warn of each other pair."""
    names = [domain.name for domain in kb.domains] + [whole.name for whole in kb.composites]
    name_by_key = {key(name): name for name in names}
    heading_by_key = {key(heading): heading for heading in headings}
    kept = {}
    warnings = []
    for column, choice in chosen.items():
        heading = column if column in headings else heading_by_key.get(key(column))
        domain = choice.removesuffix(ALONE)
        if heading is None:
            warnings.append(f"As the file is read now, it has no column {quoted(column)}.")
        elif key(domain) not in name_by_key:
            warnings.append(f"{kb.label} has no domain {quoted(domain)} for {quoted(column)}.")
        else:
            kept[heading] = name_by_key[key(domain)] + choice.removeprefix(domain)
    return kept, warnings
