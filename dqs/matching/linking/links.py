"""Finding each record's partner in a second table."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from dqs.matching.arrays import Floats, Levels, Pairs, are_among, first_of_each
from dqs.matching.comparing.levels import Level
from dqs.matching.decisions import ContradictoryDecisions, PairDecisions
from dqs.matching.evidence import Remark
from dqs.matching.holding_back.short_names import without_ambiguous_names
from dqs.matching.linking.competition import Competition
from dqs.matching.linking.partners import PartnerChooser, Rows
from dqs.matching.listing import listed_pairs
from dqs.matching.model import rounded
from dqs.matching.preparing.records import Records, read_records
from dqs.matching.results import MATCHED_BITS, POSSIBLE_BITS, Links, MatchProgress, best_partners
from dqs.matching.scoring import PairScorer, ScoredPairs, joined_scores
from dqs.matching.setup import MatchSetup, check_size
from dqs.matching.training import no_progress, scorer_and_candidates
from dqs.similarity.arrays import run_starts

# A candidate with odds lower than this takes next to nothing from the others.
_LEAST_COMPETING_BITS = -6
_MOST_LISTED_PER_ROW = 5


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
    """Link each row of a table to the row of another that describes the same thing.

    With `one_to_one`, no two rows get the same partner. The keys only break ties between identical
    rows, so that the order of the rows never matters.
    """
    check_size(table.num_rows + other.num_rows, len(setup.columns))
    progress = progress or no_progress
    decisions = decisions or PairDecisions()
    if contradicted := sorted(set(decisions.same) & set(decisions.different)):
        raise ContradictoryDecisions(contradicted[0])

    records = read_records(table, other, setup.columns)
    rows = Rows(records, table.num_rows, keys, other_keys)
    same, different = rows.of_decisions(decisions.same), rows.of_decisions(decisions.different)
    scorer, candidates = scorer_and_candidates(records, setup.model, progress)
    scored = scorer.score(_without_rejected(candidates, different, records), _LEAST_COMPETING_BITS)
    scored = without_ambiguous_names(scored, scorer)
    progress(0.85)

    competition = Competition(scorer, scored)
    model = setup.model or replace(
        scorer.model, partner_sharing=rounded(competition.fitted_partner_sharing())
    )
    offers, remarks = _offers(scored, competition.bits(model.partner_sharing), rows)
    decided = _decided_links(scorer, same, one_to_one)
    is_open = ~np.isin(offers.pairs.first, decided.pairs.first)
    offers, remarks = offers.take(is_open), remarks[is_open]

    chooser = PartnerChooser(rows, decided.pairs, different, one_to_one)
    partners, is_matched = chooser.choose(offers.pairs, offers.bits >= MATCHED_BITS)
    remarks[~is_matched & (offers.bits >= MATCHED_BITS)] = Remark.CONTESTED
    is_unsettled = ~np.isin(offers.pairs.first, offers.pairs.first[is_matched])
    is_listed = is_matched | (is_unsettled & (partners >= 0))

    offers = replace(offers, pairs=Pairs(offers.pairs.first, partners))
    pairs = listed_pairs(
        scorer.comparer,
        joined_scores(decided, offers.take(is_listed)),
        np.append(np.ones(decided.pairs.size, bool), is_matched[is_listed]),
        np.append(np.full(decided.pairs.size, Remark.DECIDED_SAME, np.uint8), remarks[is_listed]),
    )
    progress(1)
    pairs = replace(pairs, second=pairs.second - table.num_rows)
    return best_partners(pairs, model, table.num_rows, mutual=False)


def _without_rejected(candidates: Pairs, different: Pairs, records: Records) -> Pairs:
    """Drop the pairs decided to be different, so that they take nothing from other candidates.

    A pair of records that stands for further rows stays, since those rows may still match.
    """
    rejected = different.through(records.record_of_row)
    copies = rejected.through(records.copies)
    rejected = rejected.take((copies.first == 1) & (copies.second == 1))
    return candidates.take(~are_among(candidates.packed(), rejected.packed()))


def _offers(scored: ScoredPairs, final_bits: Floats, rows: Rows) -> tuple[ScoredPairs, Levels]:
    """Pair each row with the few records that it may link to, the likeliest pairs first."""
    order = np.lexsort((-scored.bits, -final_bits, scored.pairs.first))
    places = np.arange(len(order)) - run_starts(scored.pairs.first[order])
    is_outdone = (scored.bits >= MATCHED_BITS) & (final_bits < MATCHED_BITS)
    is_plausible = (final_bits[order] >= POSSIBLE_BITS) | (is_outdone[order] & (places == 0))
    chosen = order[is_plausible & (places < _MOST_LISTED_PER_ROW)]
    # Of several partners that match, one that differs in nothing comes first.
    is_exact = (scored.levels <= Level.SAME).all(axis=0) & (final_bits >= MATCHED_BITS)
    chosen = chosen[np.lexsort((-scored.bits[chosen], -final_bits[chosen], ~is_exact[chosen]))]

    copy_counts, offered_rows = rows.of_records(scored.pairs.first[chosen])
    chosen = np.repeat(chosen, copy_counts)
    offers = replace(
        scored.take(chosen),
        pairs=Pairs(offered_rows, scored.pairs.second[chosen]),
        bits=final_bits[chosen],
    )
    return offers, np.where(is_outdone[chosen], Remark.CONTESTED, Remark.NONE).astype(np.uint8)


def _decided_links(scorer: PairScorer, same: Pairs, one_to_one: bool) -> ScoredPairs:
    """Score the pairs of rows that were decided to be the same, with one partner for each row."""
    same = same.take(first_of_each(same.first))
    if one_to_one:
        same = same.take(first_of_each(same.second))
    return replace(scorer.score(same.through(scorer.records.record_of_row)), pairs=same)
