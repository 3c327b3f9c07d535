"""The nodes that are clustered: mostly records, but also single rows that a steward decided on.

Identical rows are one record, and are clustered as one node. A decision is about a row, though, so
a row that a decision names gets a node of its own.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from dqs.matching.arrays import Ints, Pairs, first_of_each
from dqs.matching.preparing.records import Records, rows_by_record


@dataclass(frozen=True)
class Nodes:
    """Numbered nodes. The first of them have the numbers of their records."""

    node_of_row: Ints
    record_of_node: Ints
    ordered_rows: Ints  # all rows, in an order that depends only on their contents and keys

    def __len__(self) -> int:
        return len(self.record_of_node)

    @cached_property
    def first_rows(self) -> Ints:
        """The row that stands for each node."""
        _, positions = np.unique(self.node_of_row[self.ordered_rows], return_index=True)
        return self.ordered_rows[positions]

    def later_copies(self) -> Ints:
        """Return the rows that do not stand for their node."""
        rows = self.ordered_rows
        return np.asarray(rows[self.first_rows[self.node_of_row[rows]] != rows])

    def split_off(self) -> Pairs:
        """Pair each node that was split off from a record with that record's own node."""
        nodes = np.flatnonzero(self.record_of_node != np.arange(len(self)))
        return Pairs(self.record_of_node[nodes], nodes)


def make_nodes(records: Records, decided_rows: Ints, keys: pa.Array | None) -> Nodes:
    """Make a node of each record, and another of each decided row that has copies."""
    ordered_rows = rows_by_record(records.record_of_row, keys)
    is_decided = np.zeros(len(ordered_rows), bool)
    is_decided[decided_rows] = True

    # A record's own node goes to its undecided rows, or if it has none, to its first row.
    undecided_first = ordered_rows[np.argsort(is_decided[ordered_rows], kind="stable")]
    is_decided[undecided_first[first_of_each(records.record_of_row[undecided_first])]] = False
    split_rows = ordered_rows[is_decided[ordered_rows]]

    node_of_row = records.record_of_row.copy()
    node_of_row[split_rows] = len(records) + np.arange(len(split_rows))
    record_of_node = np.append(np.arange(len(records)), records.record_of_row[split_rows])
    return Nodes(node_of_row, record_of_node, ordered_rows)
