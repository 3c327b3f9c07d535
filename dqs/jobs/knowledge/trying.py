"""Trying a change to a domain on some values, before it is saved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dqs.cleansing.explanation import Explanation
from dqs.cleansing.judges import Judges
from dqs.english.exclusions import excluded
from dqs.errors import InputError
from dqs.jobs.cleanse.explaining import explain_with
from dqs.jobs.knowledge import browsing, part_lists
from dqs.jobs.knowledge.library import Library
from dqs.jobs.knowledge.outlines import means_draft
from dqs.knowledge import rules
from dqs.knowledge.checks import check_text, entered
from dqs.knowledge.composites import with_settings
from dqs.knowledge.records import Composite, Domain, KnowledgeBase, Relation, Rewrite, Rule
from dqs.knowledge.relations import Relations
from dqs.knowledge.rewrites import with_rewrite_entered
from dqs.knowledge.rules import with_rule_entered
from dqs.knowledge.settings import checked_settings
from dqs.knowledge.value_edits import Groups


@dataclass(frozen=True)
class Change:
    """Some new settings, or a rule, a rewrite or a relation to add.

    `replacing` is the name or the term of the one whose place it takes.
    """

    settings: dict[str, Any] | None = None
    rule: Rule | None = None
    rewrite: Rewrite | None = None
    relation: Relation | None = None
    replacing: str | None = None


class Trial(NamedTuple):
    """The verdict on a value as things are, and with the change."""

    before: Explanation
    after: Explanation


def try_values(
    library: Library, spec: str, name: str, values: Sequence[str], change: Change
) -> list[Trial]:
    """Judge values by a domain or a composite domain, without a change and with it.

    A change that could not be saved is refused in the same words.
    """
    state = browsing.state_of(library, spec)
    kb = state.kb
    if change == Change():
        changed = state.judges
    elif composite := kb.find_composite(name):
        changed = state.judges.with_composite(_changed_composite(composite, change, kb))
    else:
        domain = _changed_domain(_keeping_unlisted(library, spec, kb.domain(name)), change)
        changed = Judges(replace(kb, domains=(domain,), composites=()))
    if not values:  # the change has been checked, and judges are slow to build
        return []
    before = explain_with(state.judges, name, values)
    after = explain_with(changed, name, values)
    return [Trial(*verdicts) for verdicts in zip(before, after, strict=True)]


def _keeping_unlisted(library: Library, spec: str, domain: Domain) -> Domain:
    """Fix what a domain does with unlisted values, if saving would not let its content decide."""
    if means_draft(spec):
        with library.session.reading(spec) as draft:
            if not draft.domain(domain.name).unlisted.state().settled:
                return domain
    return replace(domain, settings=replace(domain.settings, unknown=domain.unknown))


def _changed_domain(domain: Domain, change: Change) -> Domain:
    if change.settings:
        domain = replace(domain, settings=checked_settings(domain.settings, change.settings))
        rules.recheck(domain.rules, domain.settings)
        if "case_sensitive" in change.settings:  # two values may have become one
            Groups.checked(domain.values, domain.settings.case_sensitive)
    if change.rule:
        rules.checked(entered(change.rule.text, "rule"), domain.settings)
        domain = replace(domain, rules=with_rule_entered(domain, change.rule, change.replacing))
    if change.rewrite:
        rewrites = with_rewrite_entered(domain, change.rewrite, change.replacing)
        domain = replace(domain, rewrites=rewrites)
    if change.relation:
        relations = Relations(domain.relations)
        if change.replacing is not None:
            relations.remove(change.replacing)
        relations.add(*change.relation)
        relations.check()
        domain = replace(domain, relations=tuple(sorted(relations)))
    return domain


def _changed_composite(composite: Composite, change: Change, kb: KnowledgeBase) -> Composite:
    if change.rewrite or change.relation:
        raise InputError("A composite domain has no rewrites or relations. Its members may.")
    composite = with_settings(composite, change.settings or {})
    if change.rule:
        settings = {member: kb.domain(member).settings for member in composite.members}
        rules.checked(entered(change.rule.text, "rule"), settings)
        changed_rules = with_rule_entered(composite, change.rule, change.replacing)
        composite = replace(composite, rules=changed_rules)
    return composite


def exclusions_in(
    library: Library, spec: str, texts: Sequence[str], more: Sequence[str]
) -> list[bool]:
    """Tell for each text whether it holds a stored exclusion, or one of `more`, as whole words."""
    for text in *texts, *more:
        check_text(text, "term")
    return list(map(bool, excluded(texts, [*part_lists.all_exclusions(library, spec), *more])))
