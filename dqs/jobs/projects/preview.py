"""Showing how a project's file is read, and which domain each of its columns would get."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain

from dqs.cleansing.judges import Judges
from dqs.cleansing.plan import ALONE
from dqs.columnar.cells import as_text, columns_of
from dqs.errors import InputError, NotFoundError, quoted
from dqs.jobs.cleanse.suggest_map import Suggestion, suggest_map
from dqs.jobs.projects.records import Project
from dqs.tables.formats.interface import OpenFile
from dqs.tables.places import Source
from dqs.tables.reading import open_file, sheet_names, table_of
from dqs.text.keys import key

_ROWS = 20
_LONGEST_CELL = 200


@dataclass
class PreviewRow:
    """A record, under the number that its row has in a spreadsheet. Long cells are cut."""

    number: int
    cells: list[str | None]


@dataclass
class PreviewColumn:
    """A column that has a name, the domain that is chosen or suggested for it, and some cells."""

    name: str
    domain: str | None
    examples: list[str]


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


def preview_of(project: Project, judges: Judges) -> Preview:
    """Read the first rows. A fault is no error, since other reading options may mend it."""
    preview = Preview()
    source = project.source()
    try:
        preview.sheets = sheet_names(source)
        preview.sheet = source.sheet or next(iter(preview.sheets), None)
        with open_file(source) as file:
            preview.format = file.format.name
            suggestions = _read_start(file, source, judges, preview)
    except (InputError, NotFoundError) as error:
        preview.fault = error.message
        return preview
    _fill_in_columns(preview, suggestions, project.choices.map, judges)
    return preview


def _read_start(
    file: OpenFile, source: Source, judges: Judges, preview: Preview
) -> list[Suggestion]:
    """Put the first rows and the reader's notes into the preview, and suggest domains."""
    table = table_of(file, source, ())
    preview.headings = table.names
    first_batch = next((batch for batch in table.batches if len(batch)), None)
    if first_batch is not None:
        shown = first_batch[:_ROWS]
        columns = [as_text(column).to_pylist() for column in columns_of(shown)]
        for number, *cells in zip(shown.index, *columns, strict=True):
            preview.rows.append(PreviewRow(int(number), list(map(_shortened, cells))))
        table.batches = chain([first_batch], table.batches)
    suggestions = suggest_map(table, judges)
    preview.sheet = table.notes.sheet or preview.sheet
    preview.notes = table.notes.lines()
    return suggestions


def _shortened(cell: str | None) -> str | None:
    return cell[:_LONGEST_CELL] + "…" if cell and len(cell) > _LONGEST_CELL else cell


def _fill_in_columns(
    preview: Preview,
    suggestions: list[Suggestion],
    chosen: Mapping[str, str] | None,
    judges: Judges,
) -> None:
    """Keep to the steward's map. Suggestions are used only if none of it applies any longer."""
    kb = judges.kb
    names = [domain.name for domain in kb.domains] + [whole.name for whole in kb.composites]
    domain_names = {key(name): name for name in names}
    headings = {key(heading): heading for heading in preview.headings}
    kept = {}
    for column, domain in (chosen or {}).items():
        heading = column if column in preview.headings else headings.get(key(column))
        bare_domain = domain.removesuffix(ALONE)
        if heading is None:
            preview.warnings.append(
                f"As the file is read now, it has no column {quoted(column)}, which was mapped."
            )
        elif key(bare_domain) not in domain_names:
            preview.warnings.append(
                f"{kb.label} has no domain {quoted(bare_domain)}, which {quoted(column)} had."
            )
        else:
            kept[heading] = domain_names[key(bare_domain)] + domain.removeprefix(bare_domain)
    starts_afresh = chosen is None or (bool(chosen) and not kept)
    if starts_afresh:
        preview.warnings.clear()
    for column, suggested, examples in suggestions:
        domain_now = suggested if starts_afresh else kept.get(column)
        preview.columns.append(PreviewColumn(column, domain_now, examples))
