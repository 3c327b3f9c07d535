"""Joining records into clusters, so that one weak link does not chain two of them.

The likeliest pair is joined first, and two clusters are joined only if the pairs between them vote
for it on the whole. This is the greedy form of Bansal, Blum and Chawla, "Correlation clustering"
(2004). It works on numbered nodes and their scored pairs, and knows nothing of fields.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from dqs.matching.arrays import Flags, Floats, Ints, Pairs, chance_of, joined_pairs, run_bounds
from dqs.matching.results import MATCHED_BITS
from dqs.similarity.arrays import joined_ranges

# A pair votes with its chance of being a match. Having too little in common to tell weighs lightly
# against joining, and evidence of a difference cancels even a certain match.
_DOUBT = 0.25
_CONFLICT = 1.0
_COMPLETION_BUDGET_PER_NODE = 5
_LEAST_COMPLETION_BUDGET = 1_500_000
_PIVOTS = 6
# A node is contested if another cluster's claim on it is within this many bits of its own.
_CONTEST_MARGIN = 2


@dataclass(frozen=True)
class Graph:
    """Nodes, the scored pairs among them, and the pairs that must be together or apart."""

    node_count: int
    pairs: Pairs
    bits: Floats
    is_conflict: Flags
    together: Pairs
    apart: Pairs


def components(node_count: int, pairs: Pairs) -> Ints:
    """Number the groups of nodes that are connected, directly or through others."""
    edges = sparse.coo_matrix((np.ones(pairs.size, bool), pairs), shape=(node_count, node_count))
    return np.asarray(connected_components(edges, directed=False)[1], np.int64)


def pairs_within(groups: Ints) -> Pairs:
    """List the pairs whose votes are needed to split groups into clusters.

    These are all pairs within each group. In groups too large for that, each node is paired with
    a few pivots instead.
    """
    members = np.argsort(groups, kind="stable")
    starts, sizes = run_bounds(groups[members])
    budget = max(_LEAST_COMPLETION_BUDGET, _COMPLETION_BUDGET_PER_NODE * len(groups))
    pairs_up_to_size = np.cumsum(np.bincount(sizes, sizes * (sizes - 1) / 2))
    is_complete = np.repeat(sizes < np.searchsorted(pairs_up_to_size, budget, "right"), sizes)

    following = np.arange(1, len(members) + 1)
    partner_counts = np.where(is_complete, np.repeat(starts + sizes, sizes) - following, 0)
    partners = members[joined_ranges(following, partner_counts)]
    parts = [Pairs(np.repeat(members, partner_counts), partners)]

    group_starts = np.repeat(starts, sizes)[~is_complete]
    group_sizes = np.repeat(sizes, sizes)[~is_complete]
    for pivot in range(_PIVOTS):
        pivots = members[group_starts + group_sizes * pivot // _PIVOTS]
        pairs = Pairs(members[~is_complete], pivots).ascending()
        parts.append(pairs.take(pairs.first != pairs.second))
    return joined_pairs(*parts).distinct()


def cluster(graph: Graph) -> tuple[Ints, Flags]:
    """Return each node's cluster, and whether it was left out since two clusters claim it."""
    is_link = graph.bits >= MATCHED_BITS
    clusters = _joined(graph, is_link)
    is_contested = _contested(graph, clusters, is_link)
    if is_contested.any():
        touches_contested = is_contested[graph.pairs.first] | is_contested[graph.pairs.second]
        clusters = _joined(graph, is_link & ~touches_contested)
    return clusters, is_contested


def _joined(graph: Graph, is_link: Flags) -> Ints:
    """Join nodes along links. Most groups have no vote against, and are clusters as they are."""
    groups = components(graph.node_count, joined_pairs(graph.pairs.take(is_link), graph.together))
    chances = chance_of(graph.bits)
    votes = np.where(graph.is_conflict, -_CONFLICT, chances - (1 - chances) * _DOUBT)
    group, other_group = graph.pairs.through(groups)
    is_inside = group == other_group

    sizes = np.bincount(groups)
    votes_in_favour = np.bincount(group[is_inside & (votes > 0)], minlength=len(sizes))
    is_disputed = votes_in_favour < sizes * (sizes - 1) // 2
    is_disputed[groups[graph.apart.first]] = True

    joiner = _Joiner(graph.apart)
    voters = np.flatnonzero(is_inside & is_disputed[group])
    joiner.add_votes(graph.pairs.take(voters), votes[voters])
    for first, second in zip(*graph.together, strict=True):
        joiner.join(int(first), int(second))
    links = voters[is_link[voters]]
    joiner.join_where_agreed(graph.pairs.take(links[np.argsort(-graph.bits[links], kind="stable")]))

    disputed_nodes = np.flatnonzero(is_disputed[groups])
    groups[disputed_nodes] = [len(sizes) + joiner.leader(node) for node in disputed_nodes.tolist()]
    return groups


def _contested(graph: Graph, clusters: Ints, is_link: Flags) -> Flags:
    """Find the nodes that fit two conflicting clusters, as `J. Smith` fits John and Jane."""
    cluster_pairs = graph.pairs.through(clusters).ascending()
    is_inside = cluster_pairs.first == cluster_pairs.second
    cluster_pair_keys = cluster_pairs.first * (2 * graph.node_count) + cluster_pairs.second
    crossing = np.flatnonzero(is_link & ~is_inside)
    crossing = crossing[np.isin(cluster_pair_keys[crossing], cluster_pair_keys[graph.is_conflict])]

    def best_bits(selection: np.ndarray) -> Floats:
        best = np.full(graph.node_count, -np.inf)
        for nodes in graph.pairs.take(selection):
            np.maximum.at(best, nodes, graph.bits[selection])
        return best

    inside_bits = best_bits(is_link & is_inside)
    is_contested = np.isfinite(inside_bits) & (best_bits(crossing) > inside_bits - _CONTEST_MARGIN)
    is_contested[np.concatenate(graph.together)] = False
    return np.asarray(is_contested)


class _Joiner:
    """Clusters that grow by joining, with the tally of the votes between each two of them."""

    def __init__(self, apart: Pairs) -> None:
        self._leaders: dict[int, int] = {}
        self._sizes: dict[int, int] = defaultdict(lambda: 1)
        # For two leaders: the sum of the votes between their clusters, and how many there are.
        self._tallies: dict[int, dict[int, tuple[float, int]]] = defaultdict(dict)
        self._apart = apart

    def add_votes(self, pairs: Pairs, votes: Floats) -> None:
        """Enter each pair's vote. A pair that must stay apart outvotes any number of others."""
        all_pairs = joined_pairs(pairs, self._apart)
        all_votes = votes.tolist() + [-np.inf] * self._apart.size
        for first, second, vote in zip(
            all_pairs.first.tolist(), all_pairs.second.tolist(), all_votes, strict=True
        ):
            self._tallies[first][second] = self._tallies[second][first] = (vote, 1)

    def leader(self, node: int) -> int:
        """Return the node that stands for a node's cluster."""
        while node in self._leaders:
            node = self._leaders[node]
        return node

    def join_where_agreed(self, links: Pairs) -> None:
        """Take the links in order, and join the clusters at their ends if the votes favour it."""
        for first, second in zip(links.first.tolist(), links.second.tolist(), strict=True):
            one, another = self.leader(first), self.leader(second)
            if one != another and self._balance(one, another) > 0:
                self.join(one, another)

    def _balance(self, one: int, another: int) -> float:
        """Sum the votes. Unscored pairs count as doubt, once for each node of the smaller side."""
        total, count = self._tallies[one][another]
        sizes = self._sizes[one], self._sizes[another]
        return total - _DOUBT * min(sizes[0] * sizes[1] - count, *sizes)

    def join(self, first: int, second: int) -> None:
        """Join the clusters of two nodes, whatever the votes say."""
        smaller, larger = sorted(
            [self.leader(first), self.leader(second)], key=self._sizes.__getitem__
        )
        if smaller == larger:
            return
        self._leaders[smaller] = larger
        self._sizes[larger] += self._sizes[smaller]
        for neighbour, (total, count) in self._tallies.pop(smaller, {}).items():
            del self._tallies[neighbour][smaller]
            if neighbour != larger:
                old_total, old_count = self._tallies[larger].get(neighbour, (0, 0))
                tally = (old_total + total, old_count + count)
                self._tallies[larger][neighbour] = self._tallies[neighbour][larger] = tally
