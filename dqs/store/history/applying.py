"""Carrying out deltas in a draft. They are refused if the draft would no longer hold together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from dqs.errors import ConflictError, quoted
from dqs.knowledge.composites import combination
from dqs.knowledge.history.deltas import (
    BASE,
    BOOKKEEPING,
    DECISIONS,
    KB_NAME,
    UNLISTED,
    DecisionItem,
    Delta,
)
from dqs.knowledge.parts.table import COMPOSITES, DOMAINS, POLICIES
from dqs.knowledge.policies import with_known_domains
from dqs.knowledge.records import Composite, Domain, KnowledgeBase, Policy, Rule, Value
from dqs.knowledge.relations import Relations
from dqs.knowledge.rules import recheck, with_rule
from dqs.knowledge.settings import stored_settings
from dqs.store import catalog
from dqs.store.drafts import Draft
from dqs.store.drafts.domains import DomainRow
from dqs.store.drafts.draft import PARKED
from dqs.store.drafts.unlisted import STATE, State

# These parts of a domain can be long, so only the items that change are read and written.
_LONG_PARTS = "values", "rejections"


def apply(draft: Draft, deltas: Sequence[Delta], by: str) -> None:
    """Make each item of the deltas what it is to be after them."""
    of_domains = [delta for delta in deltas if delta.collection == DOMAINS.field]
    # Policies refer to composite domains, and both to domains. So those that change are taken
    # out while the domains change, and are checked as they are put back.
    policies = _take_out_policies(draft, deltas)
    composites = _take_out_composites(draft, [*deltas, *_composites_to_recheck(draft, deltas)])
    for delta in deltas:
        if delta.collection == BASE:
            _change_base(draft, delta)
    deletions_first = sorted(of_domains, key=lambda delta: delta.new_name is not None)
    for delta in deletions_first:
        if delta.new_name is None:
            _delete_domain(draft, delta)
        elif delta.old_name is None:
            _add_domain(draft, delta)
        else:
            _change_domain(draft, delta)
            _change_decisions(draft, delta, by)
    for composite in composites:
        _put_back_composite(draft, composite)
    if policies:
        names = [*(row.name for row in draft.domains()), *draft.composites.names()]
        for policy in policies:
            draft.policies.add(
                replace(policy, map=with_known_domains(policy.map, names, draft.name))
            )


def _take_out_policies(draft: Draft, deltas: Sequence[Delta]) -> list[Policy]:
    """Delete the policies that change, and return those that are to be put back."""
    edited = []
    for delta in deltas:
        if delta.collection == POLICIES.field:
            policy = POLICIES.blank
            if delta.old_name:
                policy = draft.policies.load(delta.old_name)
                draft.policies.update(policy.name, replace(policy, name=delta.name))
                draft.policies.delete(delta.name)
            if delta.new_name:
                edited.append(delta.applied_to(policy))
    return edited


def _take_out_composites(draft: Draft, deltas: Sequence[Delta]) -> list[Composite]:
    """Delete the composite domains that change, and return those that are to be put back."""
    edited = []
    for delta in deltas:
        if delta.collection == COMPOSITES.field:
            composite = COMPOSITES.blank
            if delta.old_name:
                composite = draft.composites.load(delta.old_name)
                draft.refuse_taken(delta.name, but=composite.name)
                draft.composites.update(composite.name, replace(composite, name=delta.name))
                draft.composites.delete(delta.name, comes_back=delta.new_name is not None)
            if delta.new_name:
                edited.append(delta.applied_to(composite))
    return edited


def _composites_to_recheck(draft: Draft, deltas: Sequence[Delta]) -> list[Delta]:
    """Add empty deltas for the composite domains whose rules may fail between two new settings."""
    of_domains = [delta for delta in deltas if delta.collection == DOMAINS.field]
    if sum("settings" in delta.parts for delta in of_domains) < 2:
        return []
    changing = {delta.old_name for delta in deltas if delta.collection == COMPOSITES.field}
    staying = [name for name in draft.composites.names() if name not in changing]
    return [Delta(COMPOSITES.field, name, name) for name in staying]


def _put_back_composite(draft: Draft, composite: Composite) -> None:
    settings = {member: draft.domain(member).settings for member in composite.members}
    recheck(_checked_rules(composite.rules), settings)
    for cells in composite.combinations:
        combination(composite, cells)
    draft.add_composite(composite)


def _change_base(draft: Draft, delta: Delta) -> None:
    edited = delta.applied_to(KnowledgeBase(description=draft.description))
    if "description" in delta.parts:
        draft.describe(edited.description)
    if terms := delta.parts.get("exclusions"):
        unwanted = [term for term, (_, after) in terms.items() if after is None]
        draft.remove_exclusions(draft.exclusions_among(unwanted))
        draft.add_exclusions(edited.exclusions)
    for _, name in delta.parts.get(KB_NAME, {}).values():
        catalog.rename(draft, name)


def _delete_domain(draft: Draft, delta: Delta) -> None:
    _, ticket = delta.states_of(BOOKKEEPING, PARKED)
    draft.delete_domain(draft.domain(delta.name), ticket=ticket)


def _add_domain(draft: Draft, delta: Delta) -> None:
    ticket, _ = delta.states_of(BOOKKEEPING, PARKED)
    row = draft.add_domain(delta.applied_to(DOMAINS.blank), ticket=ticket)
    if state := _state_after(delta):
        row.unlisted.go_back_to(state, settled_too=True)


def _state_after(delta: Delta) -> State | None:
    _, state = delta.states_of(BOOKKEEPING, STATE)
    return State(*state) if state else None


def _change_domain(draft: Draft, delta: Delta) -> None:
    row = draft.domain(delta.old_name or delta.name)
    row.report_behaviour()
    present_state = row.unlisted.state()
    outline = replace(row.outline(), settings=row.settings)
    short_parts = {name: items for name, items in delta.parts.items() if name not in _LONG_PARTS}
    edited = replace(delta, parts=short_parts).applied_to(outline)
    if edited.settings.case_sensitive != row.settings.case_sensitive and "values" in delta.parts:
        # Neither the old values nor the new need be valid under the other's rule for case.
        values = delta.applied_to(row.load()).values
        _replace_values(row, None, ())
        row = _change_outline(draft, row, outline, edited)
        _replace_values(row, (), values)
    else:
        row = _change_outline(draft, row, outline, edited)
        if "values" in delta.parts:
            _replace_values(row, *_items_before_and_after(delta, "values"))
    if "rejections" in delta.parts:
        lifted, rejected = _items_before_and_after(delta, "rejections")
        row.edit_rejections(remove=lifted)
        row.edit_rejections(add=rejected)
    row.unlisted.go_back_to(_state_after(delta) or present_state)
    if _state_after(delta) is None:
        for _, behaviour in delta.parts.get(UNLISTED, {}).values():
            row.unlisted.go_back_to(row.unlisted.state()._replace(behaviour=behaviour))


def _change_outline(draft: Draft, row: DomainRow, old: Domain, new: Domain) -> DomainRow:
    """Store a domain's name and all of its short parts, and return its row as it is then."""
    if new == old:
        return row
    relations = Relations()
    for relation in new.relations:
        relations.add(*relation)
    relations.check()
    stored_settings(new.settings.chosen())
    row.set_checks(replace(new, rules=_checked_rules(new.rules)))
    draft.update_domain(row, new.name, new.settings)
    return draft.domain(new.name)


def _replace_values(row: DomainRow, old: Sequence[Value] | None, new: Sequence[Value]) -> None:
    """Put values in place of some others, or of all."""
    spellings = None
    if old is not None:
        spellings = [text for value in (*old, *new) for text in (value.text, value.target) if text]
    with row.editing_values(spellings) as (groups, _):
        groups.exchange(list(groups) if old is None else old, new)


def _items_before_and_after(delta: Delta, part_name: str) -> tuple[Any, Any]:
    only_this = replace(delta, parts={part_name: delta.parts[part_name]})
    before, after = only_this.inverse().applied_to(delta.blank), only_this.applied_to(delta.blank)
    return getattr(before, part_name), getattr(after, part_name)


def _checked_rules(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """Return the rules, unless two have the same name in another letter case."""
    checked: tuple[Rule, ...] = ()
    for rule in rules:
        checked = with_rule(checked, rule.name, rule.text)
    return checked


def _change_decisions(draft: Draft, delta: Delta, by: str) -> None:
    """Reopen candidates, or let decisions that were undone stand again."""
    items = delta.parts.get(DECISIONS)
    if not items:
        return
    undone = [DecisionItem(*before) for before, _ in items.values() if before]
    remade = [DecisionItem(*after) for _, after in items.values() if after]
    log = draft.decisions
    keys = {(item.candidate_id, item.batch) for item in undone}
    standing = log.standing_on(item.candidate_id for item in undone)
    log.take_back([decision for decision in standing if (decision.id, decision.batch) in keys], by)
    if decided := log.standing_on(item.candidate_id for item in remade):
        raise ConflictError(f"{quoted(decided[0].value)} has been decided again.")
    log.make_again(remade)
    draft.domain(delta.name).queue.refresh(items)
