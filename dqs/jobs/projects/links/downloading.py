"""Writing the linked table or the pairs, exactly as the pages show them."""

from enum import StrEnum
from pathlib import Path

import numpy as np

from dqs.jobs.match.clusters.survival import Survival
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.outputs.result_table import MatchTable, ResultTable
from dqs.jobs.match.runner import Matches, naming_each_partner_once
from dqs.jobs.match.texts import field_texts
from dqs.jobs.projects.duplicates.downloading import DecidedPairsTable, read_again, write_table
from dqs.jobs.projects.duplicates.log import Action
from dqs.jobs.projects.duplicates.opened import PARTED
from dqs.jobs.projects.links.files import OTHER, source_in
from dqs.jobs.projects.links.opened import Link
from dqs.jobs.projects.records import Reading
from dqs.matching import MatchSetup
from dqs.matching.results import best_partners
from dqs.messages import Wording


class LinkDownload(StrEnum):
    """The tables of a link."""

    LINKED = "linked"
    PAIRS = "pairs"


def write(
    link: Link, what: LinkDownload, path: Path, *, bom: bool = True, wording: Wording | None = None
) -> None:
    """Write one of the link's tables to a file, in the format that its name has."""
    kept = link.kept
    with link.current():
        ids = np.flatnonzero(link.status != PARTED)
        pairs = link.pairs_now(ids[np.argsort(-link.pairs_now(ids).confidence, kind="stable")])
        parted_ids = np.flatnonzero(link.status[: len(kept.pairs)] == PARTED)
        parted = link.pairs_now(parted_ids)
        joining = [each for each in link.decisions.values() if each.action is Action.SAME]

    links = best_partners(pairs, kept.model, len(kept.records), mutual=False)
    if kept.one_to_one:
        links = naming_each_partner_once(links)
    source = source_in(link.project_folder, kept.table.name, Reading(**kept.table.reading))
    other_folder, other_table = link.folder / OTHER, kept.other_table
    other_source = source_in(other_folder, other_table.name, Reading(**other_table.reading))
    records = read_again(source, link.folder, kept.records, kept.table)
    other = read_again(other_source, other_folder, kept.other_records, other_table)
    texts = field_texts(records, records.fields)
    comparison = Comparison(
        records=records,
        texts=texts,
        other=other,
        other_texts=field_texts(other, other.fields),
        setup=MatchSetup(kept.columns),
        domains={},
        survival=Survival.of((), records, texts, {}),
        notes=kept.notes,
    )
    table: MatchTable = ResultTable(comparison)
    if what is LinkDownload.PAIRS:
        table = DecidedPairsTable(comparison, parted, joining)
    write_table(table, Matches(comparison, links, None, notes=[]), source, path, None, bom, wording)
