"""Scoring every pair of records by the mean likeness of their cells."""

import numpy as np
import pyarrow as pa
from rapidfuzz import fuzz, process

from dqs.matching.decisions import PairDecisions, pair_array
from dqs.matching.evidence import Evidence, Remark
from dqs.matching.model import MatchModel
from dqs.matching.results import MATCHED_FROM, POSSIBLE_FROM, MatchPairs
from dqs.matching.setup import MatchSetup
from dqs.text.keys import key


def score_all(
    table: pa.Table, other: pa.Table | None, setup: MatchSetup, decisions: PairDecisions
) -> tuple[MatchPairs, MatchModel]:
    """Compare all pairs, and return those that are at least Possible."""
    grids = []
    for column in setup.columns:
        cells = partners = [key(cell or "") for cell in table[column.name].to_pylist()]
        if other is not None:
            partners = [key(cell or "") for cell in other[column.name_in_other].to_pylist()]
        grid = process.cdist(cells, partners, scorer=fuzz.token_sort_ratio, dtype=np.uint8) + 1
        grids.append(grid * np.outer([bool(c) for c in cells], [bool(c) for c in partners]))
    likeness = np.stack(grids, axis=-1)
    mean = likeness.sum(axis=-1) / np.maximum((likeness > 0).sum(axis=-1), 1)
    chance = np.clip((mean - 65) / 25, 0, 0.99)
    chance[(likeness[..., [c.must for c in setup.columns]] <= 100).any(axis=-1)] = 0
    for pairs, value in [(decisions.same, 1), (decisions.different, 0)]:
        rows = pair_array(pairs) if other is not None else np.sort(pair_array(pairs))
        chance[rows[:, 0], rows[:, 1]] = value
    first, second = np.nonzero((np.triu(chance, 1) if other is None else chance) >= POSSIBLE_FROM)
    order = np.argsort(-chance[first, second], kind="stable")
    first, second = first[order], second[order]
    confidence = chance[first, second]
    names = tuple(column.name for column in setup.columns)
    agreements = np.array([0, 3, 2, 1], np.uint8)[
        np.digitize(likeness[first, second], [1, 75, 101])
    ]
    remarks = np.where(confidence == 1, Remark.DECIDED_SAME, Remark.NONE).astype(np.uint8)
    status = np.where(confidence >= MATCHED_FROM, 2, 1).astype(np.int8)
    model = setup.model or MatchModel(dict.fromkeys(names, 1 / len(names)))
    evidence = Evidence(names, agreements, remarks)
    return MatchPairs(first, second, status, confidence, evidence), model
