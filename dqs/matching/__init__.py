"""Finding the records that describe the same person, organisation or thing.

`choose_setup` decides which columns to compare, and how. `find_duplicates` then clusters the
records of one table, and `link_records` finds each record's partner in another. Tables are Arrow
tables of text. docs/matching-model.md explains the method.
"""

from dqs.matching.decisions import ContradictoryDecisions, PairDecisions
from dqs.matching.evidence import Agreement, Evidence, Remark
from dqs.matching.grouping.duplicates import find_duplicates
from dqs.matching.linking.links import link_records
from dqs.matching.model import MatchModel
from dqs.matching.results import (
    MATCHED_FROM,
    POSSIBLE_FROM,
    Duplicates,
    Links,
    MatchPairs,
    MatchStatus,
    status_labels,
)
from dqs.matching.roles import MatchColumn, Role, role_named
from dqs.matching.setup import MAX_RECORDS, MatchSetup, check_size, choose_setup

__all__ = [
    "MATCHED_FROM",
    "MAX_RECORDS",
    "POSSIBLE_FROM",
    "Agreement",
    "ContradictoryDecisions",
    "Duplicates",
    "Evidence",
    "Links",
    "MatchColumn",
    "MatchModel",
    "MatchPairs",
    "MatchSetup",
    "MatchStatus",
    "PairDecisions",
    "Remark",
    "Role",
    "check_size",
    "choose_setup",
    "find_duplicates",
    "link_records",
    "role_named",
    "status_labels",
]
