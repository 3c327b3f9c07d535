"""The pairs of an open match, as the decisions have left their status and evidence."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.columnar.cells import bare_texts
from dqs.jobs.projects.duplicates.golden import compared_texts
from dqs.jobs.projects.duplicates.log import Action
from dqs.jobs.projects.duplicates.opened import Match
from dqs.jobs.projects.result.files import Mask, Numbers
from dqs.matching import Agreement, Evidence, MatchPairs, MatchStatus, Remark


def pairs_now(match: Match, pairs: Numbers) -> MatchPairs:
    """Describe some of the kept pairs, in the order that is given."""
    kept = match.kept
    evidence_columns = tuple(kept.manifest.evidence_columns)
    as_found = MatchPairs(
        first=kept.first[pairs].astype(np.int64),
        second=kept.second[pairs].astype(np.int64),
        status=kept.status[pairs],
        confidence=kept.confidence[pairs],
        evidence=Evidence(evidence_columns, kept.agreements[pairs], kept.remark[pairs]),
    )
    return as_decided(as_found, match.pair_status[pairs], match.is_decided_same[pairs])


def as_decided(as_found: MatchPairs, status: NDArray[np.int8], is_decided_same: Mask) -> MatchPairs:
    """Give pairs the status that decisions have led to, and a remark and a confidence to fit."""
    remarks = as_found.evidence.remarks.copy()
    remarks[status != as_found.status] = Remark.NONE
    remarks[is_decided_same] = Remark.DECIDED_SAME
    return replace(
        as_found,
        status=status,
        confidence=np.where(is_decided_same, 1.0, as_found.confidence),
        evidence=Evidence(as_found.evidence.columns, as_found.evidence.agreements, remarks),
    )


def pairs_with_unlisted(match: Match, pairs: Numbers, records: Numbers) -> MatchPairs:
    """Describe some kept pairs, and add a pair for each of the records that needs one.

    That is a record which has duplicates, but no kept pair with any. The likeliest pair is first.
    """
    listed = pairs_now(match, pairs)
    is_matched = listed.status == MatchStatus.MATCHED
    partnered = np.append(listed.first[is_matched], listed.second[is_matched])
    unlisted = _unlisted_pairs(match, np.setdiff1d(records[match.size[records] > 1], partnered))

    confidence = np.append(listed.confidence, unlisted.confidence)
    order = np.argsort(-confidence, kind="stable")
    agreements = np.concatenate([listed.evidence.agreements, unlisted.evidence.agreements])
    remarks = np.append(listed.evidence.remarks, unlisted.evidence.remarks)
    return MatchPairs(
        first=np.append(listed.first, unlisted.first)[order],
        second=np.append(listed.second, unlisted.second)[order],
        status=np.append(listed.status, unlisted.status)[order],
        confidence=confidence[order],
        evidence=Evidence(listed.evidence.columns, agreements[order], remarks[order]),
    )


def _unlisted_pairs(match: Match, records: Numbers) -> MatchPairs:
    """Pair each record with another of its cluster. Only a decision gives that a confidence."""
    is_decided_by_pair = {}
    for record in records.tolist():
        same = [each for each in match.decisions_on([record]) if each.action is Action.SAME]
        others = same[0].sides[0] if same else match.members(record)
        partner = int(others[1] if others[0] == record else others[0])
        is_decided_by_pair[min(record, partner), max(record, partner)] = bool(same)
    first, second = np.array(list(is_decided_by_pair), np.int64).reshape(-1, 2).T
    is_decided = np.array(list(is_decided_by_pair.values()), bool)
    remarks = np.where(is_decided, Remark.DECIDED_SAME, Remark.LEFT_TOGETHER).astype(np.uint8)
    columns = tuple(match.kept.manifest.evidence_columns)
    return MatchPairs(
        first=first,
        second=second,
        status=np.full(len(first), MatchStatus.MATCHED, np.int8),
        confidence=np.where(is_decided, 1.0, np.nan),
        evidence=Evidence(columns, _plain_agreements(match, first, second), remarks),
    )


def _plain_agreements(match: Match, first: Numbers, second: Numbers) -> np.ndarray:
    """Compare pairs that the match did not score. Cells are the same or differ, and no more."""
    columns = match.kept.manifest.evidence_columns
    agreements = np.zeros((len(first), len(columns)), np.uint8)
    if not len(first):
        return agreements
    for number, name in enumerate(columns):
        ones, others = (compared_texts(match.kept, name, ends) for ends in (first, second))
        is_same = np.asarray(pc.equal(bare_texts(ones), bare_texts(others)))
        are_filled = np.asarray(pc.and_(ones.is_valid(), others.is_valid()))
        agreement = np.where(is_same, Agreement.SAME, Agreement.DIFFERENT)
        agreements[:, number] = np.where(are_filled, agreement, Agreement.BLANK)
    return agreements
