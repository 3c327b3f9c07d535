"""Taking decisions out of the draft again, so that it is as it was before them."""

from collections import defaultdict
from collections.abc import Sequence, Set

from dqs.errors import ConflictError
from dqs.jobs.review.deciding import TURNED_DOWN, excluded_terms, refresh_queue, rejected_guesses
from dqs.knowledge.candidates import take_back
from dqs.knowledge.history import wording
from dqs.knowledge.history.deltas import ChangedItems, Delta
from dqs.knowledge.parts.table import DOMAINS
from dqs.knowledge.value_edits import Groups
from dqs.store.drafts import Draft
from dqs.store.drafts.domains import DomainRow
from dqs.store.drafts.queue.decisions import Decision
from dqs.store.history import clashes
from dqs.text.keys import key


def undo(draft: Draft, decisions: Sequence[Decision], by: str) -> None:
    """Take back decisions that stand, and reopen their candidates."""
    by_domain: dict[str, list[Decision]] = defaultdict(list)
    for decision in decisions:
        by_domain[decision.domain].append(decision)
    for domain, its_decisions in by_domain.items():
        row = draft.domain(domain)
        _refuse_colleagues_work(draft, row, its_decisions, by)
        _undo_in_domain(draft, row, its_decisions)
    draft.remove_exclusions(draft.exclusions_among(excluded_terms(decisions)))
    draft.decisions.take_back(decisions, by)
    refresh_queue(draft, decisions)


def _refuse_colleagues_work(
    draft: Draft, row: DomainRow, decisions: Sequence[Decision], by: str
) -> None:
    """Fail if the undo would remove a value that someone else has edited since it was decided."""
    by_batch: dict[int, list[Decision]] = defaultdict(list)
    for decision in decisions:
        if decision.action not in TURNED_DOWN:
            by_batch[decision.batch].append(decision)
    for batch in by_batch.values():
        since = draft.history.last_about_decision(batch[0].value)
        if since is None:
            continue  # it was made before the history began
        stored = row.values.stored_among([decision.value for decision in batch])
        items: ChangedItems = dict.fromkeys(stored, (None, None))
        removal = Delta(DOMAINS.field, row.name, row.name, {"values": items})
        for entry, change in clashes.with_unseen(draft.history, [removal], since, but=()):
            if change.part == "value" and key(entry.edited_by) != key(by):
                raise ConflictError(
                    f"Nothing was undone: in edit {entry.id}, {entry.edited_by} has since"
                    f" {wording.clause(change)}.",
                    remedy="Undo that first.",
                )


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
