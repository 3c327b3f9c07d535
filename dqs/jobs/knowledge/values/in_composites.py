"""Keeping the composite domains that have a domain as a member in step with its values.

A composite domain's rule can write a value into cells. If it went on naming a value that was
renamed or removed, it would change right cells into a text that the member no longer has.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from dqs.errors import ConflictError, quoted
from dqs.knowledge.records import Rule
from dqs.knowledge.rule_language import Test, Word, conditions, parse, with_values_replaced
from dqs.knowledge.settings import value_type_of
from dqs.text.keys import key

if TYPE_CHECKING:
    from dqs.store.drafts import Draft
    from dqs.store.drafts.domains import DomainRow

_ON_WHOLE_VALUES = "=", "!=", "in"  # the other conditions are about a part or a shape of the text


def follow_rename(draft: Draft, row: DomainRow, old: str, new: str) -> None:
    """Put a value's new text in the rules and the known combinations that had the old."""
    case_sensitive = row.settings.case_sensitive
    old_key = key(old, case_sensitive)
    for composite in draft.composites_with(row):
        rules = []
        for name, text in composite.rules:
            premise, test = parse(text, composite.members)
            words = _words_for(row, {old_key}, _ON_WHOLE_VALUES, premise, test)
            rules.append(Rule(name, with_values_replaced(text, words, new)))
        draft.composites.update(composite.name, replace(composite, rules=tuple(rules)))

        place = composite.members.index(row.name)
        with draft.composites.editing_combinations(composite.name) as known:
            stale = [cells for cells in known if key(cells[place], case_sensitive) == old_key]
            known.difference_update(stale)
            known.update((*cells[:place], new, *cells[place + 1 :]) for cells in stale)


def refuse_written_by_a_rule(draft: Draft, row: DomainRow, keys: Collection[str]) -> None:
    """Fail if a rule corrects cells to one of the values that are to go, given by their keys."""
    for composite in draft.composites_with(row):
        for name, text in composite.rules:
            premise, test = parse(text, composite.members)
            word = next(_words_for(row, keys, ["="], test), None)
            if premise and word:
                raise ConflictError(
                    f"The rule {quoted(name)} of {composite.name} writes {quoted(word.text)}.",
                    remedy="Change or remove that rule first.",
                )


def _words_for(
    row: DomainRow, keys: Collection[str], kinds: Collection[str], *tests: Test | None
) -> Iterator[Word]:
    """Find where conditions of some kinds compare the member with one of these values."""
    if value_type_of(row.settings).kind.is_ordered:
        return  # such a rule names a number or a date, whether or not it is stored
    for condition in conditions(*tests):
        if condition.member_name == row.name and condition.kind in kinds:
            for word in condition.operands:
                if not word.is_member and key(word.text, row.settings.case_sensitive) in keys:
                    yield word
