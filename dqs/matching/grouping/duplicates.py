"""Finding the duplicates in one table: candidates are found, scored, and then clustered."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from dqs.matching.arrays import (
    Flags,
    Ints,
    Pairs,
    are_among,
    first_of_each,
    joined_pairs,
    pairs_of,
    ranks_of,
)
from dqs.matching.decisions import ContradictoryDecisions, PairDecisions
from dqs.matching.evidence import Remark
from dqs.matching.grouping.bridges import without_bridged_conflicts
from dqs.matching.grouping.clustering import Graph, cluster, components, pairs_within
from dqs.matching.grouping.nodes import Nodes, make_nodes
from dqs.matching.holding_back.short_names import without_ambiguous_names
from dqs.matching.listing import listed_pairs
from dqs.matching.preparing.records import read_records
from dqs.matching.results import (
    MATCHED_BITS,
    POSSIBLE_BITS,
    Duplicates,
    MatchPairs,
    MatchProgress,
    best_partners,
)
from dqs.matching.scoring import HELD_BACK_BITS, PairScorer, ScoredPairs, joined_scores
from dqs.matching.setup import MatchSetup, check_size
from dqs.matching.training import no_progress, scorer_and_candidates


def find_duplicates(
    table: pa.Table,
    setup: MatchSetup,
    *,
    decisions: PairDecisions | None = None,
    keys: pa.Array | None = None,
    progress: MatchProgress | None = None,
) -> Duplicates:
    """Cluster the rows of a table that describe the same thing.

    `keys` only breaks ties between identical rows, so that the order of the rows never matters.
    """
    check_size(table.num_rows, len(setup.columns))
    progress = progress or no_progress
    same, different = _checked(decisions or PairDecisions(), table.num_rows)
    records = read_records(table, None, setup.columns)
    scorer, candidates = scorer_and_candidates(records, setup.model, progress)

    nodes = make_nodes(records, np.concatenate([*same, *different]), keys)
    together = same.through(nodes.node_of_row).ascending().distinct()
    apart = different.through(nodes.node_of_row).ascending().distinct()
    scored = _scored_nodes(scorer, nodes, candidates, together)
    scored = without_bridged_conflicts(scored, scorer, nodes.record_of_node)
    copies = _scored_copies(scorer, nodes)
    scored = _without_weak_copies(scored, copies, nodes)
    progress(0.85)

    graph = Graph(len(nodes), scored.pairs, scored.bits, scored.is_conflict, together, apart)
    cluster_of_node, is_contested = cluster(graph)
    cluster_of_row = _row_clusters(cluster_of_node, nodes, copies)
    pairs = _row_pairs(scorer, nodes, graph, scored, copies, cluster_of_row, is_contested)
    progress(1)
    partners = best_partners(pairs, scorer.model, table.num_rows, mutual=True)
    return Duplicates(**vars(partners), cluster=cluster_of_row)


def _checked(decisions: PairDecisions, row_count: int) -> tuple[Pairs, Pairs]:
    """Return the same and the different pairs, unless they contradict each other."""
    same, different = pairs_of(decisions.same), pairs_of(decisions.different)
    groups = different.through(components(row_count, same))
    contradicted = np.flatnonzero(groups.first == groups.second)
    if len(contradicted):
        raise ContradictoryDecisions(decisions.different[contradicted[0]])
    return same.take(same.first != same.second), different


def _scored_nodes(
    scorer: PairScorer, nodes: Nodes, candidates: Pairs, together: Pairs
) -> ScoredPairs:
    """Score the candidates, and then the other pairs among the nodes that they connect."""

    def score(pairs: Pairs) -> ScoredPairs:
        return replace(scorer.score(pairs.through(nodes.record_of_node)), pairs=pairs)

    scored = without_ambiguous_names(scorer.score(candidates, POSSIBLE_BITS), scorer)
    extra = joined_pairs(nodes.split_off(), together).distinct()
    scored = joined_scores(scored, score(_unscored(extra, scored)))
    links = joined_pairs(scored.pairs.take(scored.bits >= MATCHED_BITS), together)
    voters = pairs_within(components(len(nodes), links))
    return joined_scores(scored, score(_unscored(voters, scored)))


def _unscored(pairs: Pairs, scored: ScoredPairs) -> Pairs:
    return pairs.take(~are_among(pairs.packed(), scored.pairs.packed()))


def _scored_copies(scorer: PairScorer, nodes: Nodes) -> ScoredPairs:
    """Score each row that is a later copy against the first row of its node.

    Identical rows need not match: both may be blank, or hold only a common name.
    """
    rows = nodes.later_copies()
    records, positions = np.unique(scorer.records.record_of_row[rows], return_inverse=True)
    scored = scorer.score(Pairs(records, records)).take(positions)
    return replace(scored, pairs=Pairs(nodes.first_rows[nodes.node_of_row[rows]], rows))


def _without_weak_copies(scored: ScoredPairs, copies: ScoredPairs, nodes: Nodes) -> ScoredPairs:
    """Hold back the pairs of a node whose rows do not even match one another."""
    is_weak = np.zeros(len(nodes), bool)
    is_weak[nodes.node_of_row[copies.pairs.first[copies.bits < MATCHED_BITS]]] = True
    is_held_back = is_weak[scored.pairs.first] | is_weak[scored.pairs.second]
    held_back_bits = np.minimum(scored.bits, HELD_BACK_BITS)
    return replace(scored, bits=np.where(is_held_back, held_back_bits, scored.bits))


def _row_clusters(cluster_of_node: Ints, nodes: Nodes, copies: ScoredPairs) -> Ints:
    """Give each row its node's cluster, or one of its own if it does not match its copies."""
    clusters = cluster_of_node[nodes.node_of_row]
    lone_rows = copies.pairs.second[copies.bits < MATCHED_BITS]
    clusters[lone_rows] = clusters.max(initial=0) + 1 + np.arange(len(lone_rows))
    return ranks_of(clusters)


def _row_pairs(
    scorer: PairScorer,
    nodes: Nodes,
    graph: Graph,
    scored: ScoredPairs,
    copies: ScoredPairs,
    cluster_of_row: Ints,
    is_contested: Flags,
) -> MatchPairs:
    """List the Matched pairs of rows, and the best Possible pair between any two clusters."""
    remarks = np.zeros(scored.pairs.size + copies.pairs.size, np.uint8)
    is_decided = np.flatnonzero(are_among(scored.pairs.packed(), graph.together.packed()))
    is_disputed = np.flatnonzero(
        is_contested[scored.pairs.first] | is_contested[scored.pairs.second]
    )
    rows = joined_scores(replace(scored, pairs=scored.pairs.through(nodes.first_rows)), copies)
    clusters = rows.pairs.through(cluster_of_row).ascending()
    is_matched = clusters.first == clusters.second

    remarks[~is_matched & (rows.bits >= MATCHED_BITS)] = Remark.KEPT_APART
    remarks[is_disputed] = Remark.CONTESTED
    remarks[is_decided] = Remark.DECIDED_SAME
    is_listed = (rows.bits >= POSSIBLE_BITS) | (remarks == Remark.DECIDED_SAME)

    parted = graph.apart.through(nodes.first_rows).through(cluster_of_row).ascending()
    possible = np.flatnonzero(
        is_listed & ~is_matched & ~are_among(clusters.packed(), parted.packed())
    )
    possible = possible[np.argsort(-rows.bits[possible], kind="stable")]
    best_possible = possible[first_of_each(clusters.take(possible).packed())]
    chosen = np.concatenate([np.flatnonzero(is_listed & is_matched), best_possible])
    return listed_pairs(scorer.comparer, rows.take(chosen), is_matched[chosen], remarks[chosen])
