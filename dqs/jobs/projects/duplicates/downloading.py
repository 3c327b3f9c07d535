"""Writing the golden records, the matched table or the pairs, exactly as the pages show them.

The source is read once more, so its cells have the types and number formats that a match sees.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.errors import ConflictError
from dqs.jobs.match import headings
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.outputs.golden_table import GoldenTable
from dqs.jobs.match.outputs.pairs_table import PairsTable
from dqs.jobs.match.outputs.result_table import MatchTable, ResultTable
from dqs.jobs.match.records import Records, read_records
from dqs.jobs.match.runner import Matches
from dqs.jobs.match.summary import MatchSummary
from dqs.jobs.match.tables import summary_sheet
from dqs.jobs.pairs import sheets
from dqs.jobs.pairs.deciding import DIFFERENT, SAME
from dqs.jobs.projects.duplicates import choices, golden
from dqs.jobs.projects.duplicates.files import KeptRecords
from dqs.jobs.projects.duplicates.log import Action, Entry
from dqs.jobs.projects.duplicates.opened import PARTED, Match
from dqs.jobs.projects.duplicates.pairs import pairs_now, pairs_with_unlisted
from dqs.jobs.projects.open_folders import reading_files
from dqs.matching import MatchPairs, Remark
from dqs.matching.results import best_partners
from dqs.messages import PythonWording, Wording
from dqs.tables import formats
from dqs.tables.places import Destination, Source
from dqs.tables.writing import commit, guard_notes, open_writers

_STATUS_OF_PARTED = "Different"


class Download(StrEnum):
    """The tables of a match."""

    GOLDEN = "golden"
    MATCHED = "matched"
    PAIRS = "pairs"


def write(
    match: Match, what: Download, path: Path, *, bom: bool = True, wording: Wording | None = None
) -> None:
    """Write one of the match's tables to a file, in the format that its name has."""
    kept = match.kept
    everyone = np.arange(len(kept))
    with match.current():
        leaders = match.leader.copy()
        pairs = pairs_with_unlisted(match, np.flatnonzero(match.pair_status != PARTED), everyone)
        parted = pairs_now(match, np.flatnonzero(match.pair_status == PARTED))
        joining = [each for each in match.decisions.values() if each.action is Action.SAME]

    records = read_again(match.source, match.folder, kept, kept.manifest)
    comparison = golden.comparison_of(kept, records, everyone)
    links = best_partners(pairs, kept.model, len(kept), mutual=True)
    matches = Matches(comparison, links, golden.clusters_of(comparison, leaders), notes=[])
    tables: dict[Download, MatchTable] = {
        Download.GOLDEN: GoldenTable(comparison),
        Download.MATCHED: ResultTable(comparison),
        Download.PAIRS: DecidedPairsTable(comparison, parted, joining),
    }
    write_table(tables[what], matches, match.source, path, kept.manifest.kb, bom, wording)


def write_table(
    table: MatchTable,
    matches: Matches,
    source: Source,
    path: Path,
    kb: str | None,
    bom: bool,
    wording: Wording | None,
) -> None:
    """Write a table of what was found in `source`. A workbook gets the summary too."""
    is_delimited = formats.format_with_suffix(path.suffix) is formats.CSV
    place = Destination(str(path), encoding="utf-8-sig" if bom and is_delimited else None)
    with open_writers(source, [place], table.columns) as [writer]:
        assert writer is not None
        for batch in filter(len, table.batches(matches)):
            writer.write(batch)
        summary = MatchSummary.of(matches, kb)
        summary.notes += guard_notes(writer.guarded)
        commit([writer], summary_sheet(summary, wording or PythonWording()))


class DecidedPairsTable(PairsTable):
    """The pairs, followed by those that decisions have parted. A sheet has the decisions in it."""

    def __init__(self, comparison: Comparison, parted: MatchPairs, joining: list[Entry]) -> None:
        super().__init__(comparison)
        self._parted = parted
        self._joined_records = [record for decision in joining for record in decision.records]
        self._is_sheet = None not in (comparison.records.key_name, comparison.partners.key_name)

    def batches(self, matches: Matches) -> Iterator[pd.DataFrame]:
        pairs = matches.links.pairs
        # A knowledge base's decisions have this remark too, but need no importing.
        is_decided = pairs.evidence.remarks == Remark.DECIDED_SAME
        is_decided &= np.isin(pairs.first, self._joined_records)
        decisions = pc.if_else(is_decided[np.argsort(pairs.status, kind="stable")], SAME, None)
        for batch in super().batches(matches):
            if self._is_sheet:
                decided = decisions.take(np.asarray(batch.index) - 1)
                batch[sheets.DECISION] = pd.arrays.ArrowExtensionArray(decided)
            yield batch
        for batch in super().batches(
            replace(matches, links=replace(matches.links, pairs=self._parted))
        ):
            batch[headings.MATCH_STATUS] = _repeated(_STATUS_OF_PARTED, len(batch))
            if self._is_sheet:
                batch[sheets.DECISION] = _repeated(DIFFERENT, len(batch))
            yield batch.set_axis(batch.index + len(pairs))


def _repeated(text: str, count: int) -> pd.api.extensions.ExtensionArray:
    return pd.arrays.ArrowExtensionArray(pa.repeat(text, count))


class _MatchedTable(Protocol):
    """What a manifest says of a table that was matched."""

    @property
    def names(self) -> list[str]: ...
    @property
    def key_position(self) -> int | None: ...
    @property
    def result_revision(self) -> str | None: ...


def read_again(source: Source, folder: Path, kept: KeptRecords, manifest: _MatchedTable) -> Records:
    """Read what was matched. A later release may read it otherwise, and that is refused."""
    with reading_files("match", "Match"):
        result = None
        if manifest.result_revision is not None:
            result = choices.copied_result(folder, source)
    with choices.matched_table(source, result) as table:
        records = replace(read_records(table, None), key_position=manifest.key_position)
    is_as_kept = records.headings == manifest.names and all(
        records.texts(position)
        .cast(pa.large_string())
        .equals(pa.chunked_array([kept.cells[str(position)]]))
        for position in range(len(manifest.names))
    )
    if not is_as_kept:
        raise ConflictError(
            "The file no longer reads as it did when it was matched.", remedy="Match it again."
        )
    return records
