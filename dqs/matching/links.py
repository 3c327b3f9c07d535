"""Finding each record's partner in a second table."""

import pyarrow as pa

from dqs.matching.decisions import PairDecisions
from dqs.matching.results import Links, MatchProgress, MatchStatus, best_partners
from dqs.matching.scoring import score_all
from dqs.matching.setup import MatchSetup, check_size


def link_records(
    table: pa.Table,
    other: pa.Table,
    setup: MatchSetup,
    *,
    one_to_one: bool = False,
    decisions: PairDecisions | None = None,
    keys: pa.Array | None = None,
    other_keys: pa.Array | None = None,
    progress: MatchProgress | None = None,
) -> Links:
    """Link each record of a table to the record of another that describes the same thing."""
    check_size(table.num_rows + other.num_rows)
    pairs, model = score_all(table, other, setup, decisions or PairDecisions())
    linked, taken = set(), set()
    for position, (row, partner) in enumerate(zip(pairs.first, pairs.second, strict=True)):
        if row in linked or (one_to_one and partner in taken):
            pairs.status[position] = MatchStatus.POSSIBLE
        linked.add(row)
        taken.add(partner)
    return best_partners(pairs, model, table.num_rows, mutual=False)
