"""What a member of a composite domain gains from its column in an imported table."""

from collections.abc import Sequence
from dataclasses import replace

from dqs.cleansing.values import caseless
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status, Step
from dqs.errors import counted, some_quoted
from dqs.knowledge.records import Domain, Kind
from dqs.messages import Message, Option, Remedy
from dqs.store.drafts import Draft

_MOST_VALUES_IN_A_NOTE = 8


def take_in_column(draft: Draft, member: str, cells: Sequence[str]) -> list[str]:
    """Add the cells that a member's list lacks as leading values, and return notes on that.

    A member without a list gains nothing. The note then names the cells that it will refuse.
    """
    domain = draft.domain(member).load()
    judge = Judge(domain)
    distinct = list(dict.fromkeys(cells))
    verdicts = dict(zip(distinct, judge.judge(distinct, True, guessing=False), strict=True))
    missing = [cell for cell in distinct if verdicts[cell].step in (Step.RULES, Step.UNKNOWN)]
    if not missing:
        return []

    notes = []
    if judge.unknown != "correct":
        notes.append(_add_values(draft, domain, judge.rewrites.texts(missing, had_type=True)))
    elif invalid := [cell for cell in distinct if verdicts[cell].status is Status.INVALID]:
        count = counted(len(invalid), "value")
        examples = some_quoted(invalid, _MOST_VALUES_IN_A_NOTE)
        notes.append(f"{count} of {member} will be Invalid all the same: {examples}.")
    if _should_start_to_keep_case(domain, distinct):
        notes.append(_keep_case(draft, member))
    return notes


def _add_values(draft: Draft, domain: Domain, texts: Sequence[str]) -> str:
    """Add the texts to the list. `O FALLON` joins the group of `O'Fallon`, if there is one."""
    leading_by_letters = {caseless.letters_of(text): text for text in _leading_values(domain)}
    with draft.domain(domain.name).editing_values(None) as (groups, edit):
        for text in texts:
            better = leading_by_letters.get(caseless.letters_of(text))
            if better and caseless.is_spelling_of(better, text):
                groups.add(better, [text])
            else:
                groups.add(text)
    examples = some_quoted(texts, _MOST_VALUES_IN_A_NOTE)
    return f"Added {counted(edit.added, 'value')} to {domain.name}: {examples}."


def _should_start_to_keep_case(domain: Domain, cells: Sequence[str]) -> bool:
    """Whether the table's names have lost their case, unless the steward's own list is so too."""
    if domain.settings.keep_case or not caseless.may_keep_case(domain.settings):
        return False
    if caseless.are_caseless_names(_leading_values(domain)):
        return False
    return caseless.are_caseless_names(cells)


def _keep_case(draft: Draft, member: str) -> Message:
    row = draft.domain(member)
    draft.update_domain(row, row.name, replace(row.settings, keep_case=True))
    return Message(
        f"The table has {member} in one letter case, so well-cased cells will keep their own.",
        Remedy(" To write the table's, set the domain to ", Option("keep_case", False), "."),
    )


def _leading_values(domain: Domain) -> list[str]:
    return sorted(value.text for value in domain.values if value.kind is Kind.LEADING)
