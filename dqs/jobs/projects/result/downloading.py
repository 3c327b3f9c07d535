"""Writing a result out, or handing it to another job, exactly as its pages show it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dqs.cleansing.layout import ResultLayout
from dqs.errors import InputError
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.sinks import ResultWriter, column_to_write
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.output import Output
from dqs.jobs.projects.result.filters import Filter
from dqs.jobs.projects.result.opened import Result
from dqs.jobs.projects.result.replaying import Replay
from dqs.messages import PythonWording, Wording
from dqs.tables import formats
from dqs.tables.formats.excel.writer import MOST_RECORDS
from dqs.tables.table import Table

_EVERYTHING = Filter()


def write(
    result: Result,
    path: Path,
    wanted: Filter = _EVERYTHING,
    *,
    data_only: bool = False,
    bom: bool = True,
    semicolons: bool = False,
    wording: Wording | None = None,
) -> Summary:
    """Write the records that a filter shows to a file, in the format that its name has.

    Without a `bom`, Excel shows a CSV's Zoë as ZoÃ«. It expects `semicolons` in a CSV wherever the
    decimal sign is a comma.
    """
    replay = Replay(result, wanted)
    file_format = formats.format_with_suffix(path.suffix)
    if file_format is formats.EXCEL and replay.record_count > MOST_RECORDS:
        raise InputError(
            f"A sheet holds {MOST_RECORDS:,} records.", remedy="Choose CSV, or filter the records."
        )
    is_delimited = file_format is formats.CSV
    job = CleanseJob(
        source=result.source,
        output=Output(
            str(path),
            to_encoding="utf-8-sig" if bom and is_delimited else None,
            to_delimiter=";" if semicolons and path.suffix == ".csv" else None,
        ),
        kb=result.manifest.kb,
        map={column.name: column.domain for column in result.manifest.mapped},
        data_only=data_only,
    )
    return replay.run(job, [ResultWriter(job, wording or PythonWording())])


@contextmanager
def cleansed_table(result: Result) -> Iterator[Table]:
    """Open the cleansed data as a table: the source's own columns, with the decisions applied."""
    replay = Replay(result, _EVERYTHING)
    with replay.opening() as table:
        layout = ResultLayout(replay.plan, table.names, table.name, data_only=True)
        yield replace(
            table,
            columns=[column_to_write(column, layout, table) for column in layout.columns],
            batches=(replay.with_verdicts(batch, layout).result for batch in table.batches),
        )
