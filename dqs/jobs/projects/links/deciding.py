"""Deciding on a link's pairs. Undoing is as for duplicates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dqs.errors import ConflictError, InputError, counted
from dqs.jobs.projects.duplicates import deciding
from dqs.jobs.projects.duplicates.deciding import Outcome, Selection
from dqs.jobs.projects.duplicates.descriptions import sentence, with_authors
from dqs.jobs.projects.duplicates.filters import State
from dqs.jobs.projects.duplicates.log import Action, Entry, Sides
from dqs.jobs.projects.duplicates.opened import PARTED
from dqs.jobs.projects.links.browsing import Among, shown_pairs
from dqs.jobs.projects.links.opened import Link
from dqs.jobs.session import Session
from dqs.matching import MatchStatus


def decide(
    session: Session, link: Link, selection: Selection, among: Among, *, same: bool
) -> Outcome:
    """Decide on the selected pairs. A filter selects `among` the links or the Possible ones.

    Those that conflict with earlier decisions are left out. If all do, that is an error.
    """
    with link.current(writing=True) as log:
        unseen = deciding.unseen_entries(session, link, selection.revision)
        if bool(selection.pairs) == bool(selection.shown_pairs):
            raise InputError("Select some pairs.")
        deciding.refuse_changed_filter(selection, unseen)
        deciding.check_ids(selection.pairs, len(link.kept.pairs), "pair")
        pairs = sorted(set(selection.pairs))
        if wanted := selection.shown_pairs:
            pairs = sorted(
                shown_pairs(link, among, replace(wanted, state=State.UNDECIDED)).tolist()
            )
        deciding.check_count(len(pairs))
        was_matched = link.status == MatchStatus.MATCHED
        attempts = list(_on_pairs(link, pairs, same=same))
        outcome = deciding.add_attempts(session, link, log, attempts, same=same)
        replaced = int(np.count_nonzero(was_matched & (link.status == PARTED)))
    if same and replaced:
        warning = f"This takes the place of {counted(replaced, 'link')} that dqs had found."
        return replace(outcome, warnings=[*outcome.warnings, warning])
    return outcome


def _on_pairs(link: Link, pairs: Sequence[int], *, same: bool) -> Iterator[Sides | ConflictError]:
    """Give the decision on each pair, or what stands in its way. The likelier pairs come first."""
    linked_so_far: set[int] = set()
    for pair in pairs:
        first, second = records = link.records_of(pair)
        names = link.kept.named(records)
        if settling := link.settling(pair):
            verdict = "the same" if same else "different"
            if (link.status[pair] == MatchStatus.MATCHED) == same:
                decisions = with_authors(link.kept, settling)
                yield ConflictError(sentence(f"{names} are {verdict} already: {decisions}"))
            else:
                yield deciding.contradiction(link, f"{names} cannot be {verdict}", settling)
        elif not same:
            yield [[first], [second]]
        elif linked_so_far.isdisjoint(link.with_one_partner(records)):
            linked_so_far.update(records)
            yield [records]
        else:
            yield ConflictError(
                sentence(f"{names} cannot be the same: a likelier pair has one of them")
            )


def refuse_shared_partners(link: Link) -> None:
    """Refuse a one-to-one link if earlier decisions have given two records the same partner."""
    by_partner: dict[int, Entry] = {}
    with link.current():
        for decision in link.decisions.values():
            if decision.action is not Action.SAME:
                continue
            earlier = by_partner.setdefault(decision.records[1], decision)
            if earlier is not decision:
                clause = "the link cannot be one to one"
                raise deciding.contradiction(link, clause, [earlier, decision])
