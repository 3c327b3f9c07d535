"""Taking decisions out of the draft again, so that it is as it was before them."""

from collections import defaultdict
from collections.abc import Sequence, Set

from dqs.jobs.review.deciding import TURNED_DOWN, excluded_terms, refresh_queue, rejected_guesses
from dqs.knowledge.candidates import take_back
from dqs.knowledge.value_edits import Groups
from dqs.store.drafts import Draft
from dqs.store.drafts.domains import DomainRow
from dqs.store.drafts.queue.decisions import Decision


def undo(draft: Draft, decisions: Sequence[Decision], by: str) -> None:
    """Take back decisions that stand, and reopen their candidates."""
    by_domain: dict[str, list[Decision]] = defaultdict(list)
    for decision in decisions:
        by_domain[decision.domain].append(decision)
    for domain, its_decisions in by_domain.items():
        _undo_in_domain(draft, draft.domain(domain), its_decisions)
    draft.remove_exclusions(draft.exclusions_among(excluded_terms(decisions)))
    draft.decisions.take_back(decisions, by)
    refresh_queue(draft, decisions)


def _undo_in_domain(draft: Draft, row: DomainRow, decisions: Sequence[Decision]) -> None:
    row.edit_rejections(remove=rejected_guesses(decisions))
    additions = []
    spellings: list[str] = []
    for decision in decisions:
        if decision.action not in TURNED_DOWN:
            additions.append((decision.value, decision.added))
            spellings += decision.added
    with row.editing_values(spellings) as (groups, _):
        take_back(groups, additions)
    staying_keys = {groups.key(spelling) for spelling in spellings if groups.get(spelling)}
    if staying_keys:
        _hand_over(draft, row, groups, staying_keys)


def _hand_over(draft: Draft, row: DomainRow, groups: Groups, staying_keys: Set[str]) -> None:
    """Pass each leading value that had to stay to the newest decision that still needs it.

    Such a value came with a decision that is now undone. It will go when its last dependant does.
    """
    targets_by_key = {
        groups.key(value.text): value.target
        for value in groups
        if value.target and groups.key(value.target) in staying_keys
    }
    handed_over = set()
    for decision in draft.decisions.standing_on_values(row.queue, targets_by_key):
        target = targets_by_key.get(groups.key(decision.value))
        if target and decision.action not in TURNED_DOWN and groups.key(target) not in handed_over:
            handed_over.add(groups.key(target))
            draft.decisions.add_spelling(decision, target)
