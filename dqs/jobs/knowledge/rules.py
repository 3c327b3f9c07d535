"""Jobs on the rules of a domain or of a composite domain."""

from collections.abc import Sequence
from dataclasses import replace

from dqs.jobs.knowledge import outlines
from dqs.jobs.session import Session
from dqs.knowledge import rules
from dqs.knowledge.checks import entered
from dqs.knowledge.records import Composite, Domain, Kind, Rule
from dqs.knowledge.rules import with_rule_entered, without_rule
from dqs.store.drafts import Draft


def add(
    session: Session, kb: str, domain: str, name: str, rule: str, *, replacing: str | None = None
) -> Sequence[str]:
    """Add a rule, and return the stored values or known combinations that break it.

    `replacing` names a rule that goes in the same edit, which may have the same name.
    """
    new_rule = Rule(name, entered(rule, "rule"))
    with session.editing(kb) as draft:
        if draft.is_composite(domain):
            return _add_to_composite(draft, domain, new_rule, replacing)
        row = draft.domain(domain)
        rules.checked(new_rule.text, row.settings)
        row.set_rules(with_rule_entered(row.outline(), new_rule, replacing))
        return _values_that_break(new_rule, row.load())


def remove(session: Session, kb: str, domain: str, name: str) -> None:
    """Remove the rule that has this name."""
    with session.editing(kb) as draft:
        if draft.is_composite(domain):
            composite = draft.composites.load(domain, whole=False)
            kept = without_rule(composite.rules, name, composite.name)
            draft.composites.update(domain, replace(composite, rules=kept))
        else:
            row = draft.domain(domain)
            row.set_rules(without_rule(row.rules(), name, row.name))


def list_rules(session: Session, kb: str, domain: str) -> Sequence[Rule]:
    """List the rules of a domain or a composite domain, in the order of their names."""
    return sorted(outlines.rules(session, kb, domain))


def _add_to_composite(
    draft: Draft, composite_name: str, rule: Rule, replacing: str | None
) -> Sequence[str]:
    composite = draft.composites.load(composite_name)
    members = [draft.domain(member).load() for member in composite.members]
    rules.checked(rule.text, {member.name: member.settings for member in members})
    edited = replace(composite, rules=with_rule_entered(composite, rule, replacing))
    draft.composites.update(composite_name, edited)
    return _combinations_that_break(rule, composite, members)


def _values_that_break(rule: Rule, domain: Domain) -> Sequence[str]:
    """Find the values that the domain would write although the rule refuses them.

    They stay valid, since a stored value outranks a rule.
    """
    written = (Kind.LEADING,) if domain.settings.leading else (Kind.LEADING, Kind.SYNONYM)
    texts = sorted(value.text for value in domain.values if value.kind in written)
    if not texts:
        return []
    from dqs.cleansing.values.judge import Judge

    return Judge(replace(domain, rules=(rule,))).unlisted.breaking(texts)


def _combinations_that_break(
    rule: Rule, composite: Composite, members: Sequence[Domain]
) -> Sequence[str]:
    """Find the known combinations in which the rule would change the verdict on some member."""
    if not composite.combinations:
        return []
    from dqs.cleansing.composites.cross_rules import CrossRules
    from dqs.cleansing.values.judge import Judge

    judges = {member.name: Judge(member) for member in members}
    judged_columns = []
    for position, judge in enumerate(judges.values()):
        cells = [combination[position] for combination in composite.combinations]
        verdicts = judge.judge(cells, True, guessing=False)
        judged_columns.append(zip(cells, verdicts, strict=True))
    records = [dict(zip(judges, row, strict=True)) for row in zip(*judged_columns, strict=True)]
    ruled_records = [dict(record) for record in records]
    CrossRules((rule,), judges).apply(ruled_records)
    outcomes = zip(composite.combinations, records, ruled_records, strict=True)
    return [", ".join(combination) for combination, before, after in outcomes if before != after]
