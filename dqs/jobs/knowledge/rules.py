"""Jobs on the rules of a domain or of a composite domain."""

from collections.abc import Sequence
from dataclasses import replace

from dqs.jobs.session import Session
from dqs.knowledge import rules
from dqs.knowledge.checks import entered
from dqs.knowledge.composites import with_rule, without_rule
from dqs.knowledge.records import Composite, Domain, Kind, Rule
from dqs.text.keys import key


def add(session: Session, kb: str, domain: str, name: str, rule: str) -> Sequence[str]:
    """Add a rule, and return the stored values or known combinations that break it."""
    rule = entered(rule, "rule")
    with session.editing(kb) as draft:
        if draft.is_composite(domain):
            composite = draft.composites.load(domain)
            members = [draft.domain(member).load() for member in composite.members]
            rules.checked(rule, {member.name: member.settings for member in members})
            edited = replace(composite, rules=with_rule(composite.rules, name, rule))
            draft.composites.update(domain, edited)
            return _broken_combinations(replace(composite, rules=(Rule(name, rule),)), members)
        row = draft.domain(domain)
        rules.checked(rule, row.settings)
        row.set_rules(with_rule(row.rules(), name, rule))
        return _broken_values(row.load(), Rule(name, rule))


def remove(session: Session, kb: str, domain: str, name: str) -> None:
    with session.editing(kb) as draft:
        if draft.is_composite(domain):
            composite = draft.composites.load(domain, whole=False)
            kept = without_rule(composite.rules, name, composite.name)
            draft.composites.update(domain, replace(composite, rules=kept))
        else:
            row = draft.domain(domain)
            row.set_rules(without_rule(row.rules(), name, row.name))


def list_rules(session: Session, kb: str, domain: str) -> Sequence[Rule]:
    found = session.load(kb, bare="draft")
    named = [each for each in found.composites if key(each.name) == key(domain)]
    return sorted(named[0].rules if named else found.domain(domain).rules)


def _broken_values(domain: Domain, rule: Rule) -> Sequence[str]:
    """Of the values that the domain writes. They outrank the rule all the same."""
    written = (Kind.LEADING,) if domain.settings.leading else (Kind.LEADING, Kind.SYNONYM)
    texts = sorted(value.text for value in domain.values if value.kind in written)
    if not texts:
        return []
    from dqs.cleansing.values.judge import Judge

    return Judge(replace(domain, rules=(rule,))).unlisted.breaking(texts)


def _broken_combinations(composite: Composite, domains: Sequence[Domain]) -> Sequence[str]:
    if not composite.combinations:
        return []
    from dqs.cleansing.composites.cross_rules import CrossRules
    from dqs.cleansing.values.judge import Judge

    judges = {domain.name: Judge(domain) for domain in domains}
    columns = zip(judges.values(), zip(*composite.combinations, strict=True), strict=True)
    judged = (zip(cells, j.judge(cells, True, guessing=False), strict=True) for j, cells in columns)
    before = [dict(zip(judges, row, strict=True)) for row in zip(*judged, strict=True)]
    after = [dict(record) for record in before]
    CrossRules(composite.rules, judges).apply(after)
    changes = zip(composite.combinations, before, after, strict=True)
    return [", ".join(cells) for cells, was, now in changes if was != now]
