"""What differs between two states of a knowledge base."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

from dqs.knowledge.records import Composite, Domain, KnowledgeBase
from dqs.text.keys import key


class Change(NamedTuple):
    """One difference. `before` is None for what was added, and `after` for what was removed."""

    action: str
    domain: str
    part: str
    name: str
    before: str | None
    after: str | None


def diff(old: KnowledgeBase, new: KnowledgeBase) -> list[Change]:
    changes = [*_compare("", "setting", *({"description": kb.description} for kb in (old, new)))]
    changes += _compare(
        "", "exclusion", *(dict.fromkeys(kb.exclusions, "excluded") for kb in (old, new))
    )
    before, after = ({key(domain.name): domain for domain in kb.domains} for kb in (old, new))
    for name in sorted(before | after):
        first, second = before.get(name), after.get(name)
        label = (after | before if second is None else after)[name].name
        sides = (_parts(domain) for domain in (first, second))
        for (part, was), (_, now) in zip(*sides, strict=True):
            changes += _compare(label, part, was, now)
    were, are = ({each.name: each for each in kb.composites} for kb in (old, new))
    for name in sorted(were | are):
        pairs = zip(_composite_parts(were.get(name)), _composite_parts(are.get(name)), strict=True)
        for (part, was), (_, now) in pairs:
            changes += _compare(name, part, was, now)
    return changes


def _composite_parts(composite: Composite | None) -> list[tuple[str, dict[str, str]]]:
    names = {composite.name: ", ".join(composite.members)} if composite else {}
    composite = composite or Composite("", ())
    settings = {"description": composite.description, "delimiter": composite.delimiter or "default"}
    table = {json.dumps(cells, ensure_ascii=False): "known" for cells in composite.combinations}
    rules = dict(composite.rules)
    return [("composite", names), ("setting", settings), ("rule", rules), ("combination", table)]


def _parts(domain: Domain | None) -> list[tuple[str, dict[str, str]]]:
    names = {domain.name: "domain"} if domain else {}
    domain = domain or Domain("")
    in_effect = asdict(domain.settings) | {"unknown": domain.unknown}
    settings = {
        name.replace("_", "-"): "default" if value is None else str(value)
        for name, value in in_effect.items()
    }
    values = {
        value.text: f"{value.kind} of {value.target}" if value.target else str(value.kind)
        for value in domain.values
    }
    relations = {
        relation.term: relation.replacement + (" (suffix)" if relation.suffix else "")
        for relation in domain.relations
    }
    rejections = {f"{text} -> {target}": "rejected" for text, target in domain.rejections}
    parts = [("domain", names), ("setting", settings), ("value", values), ("relation", relations)]
    return [*parts, ("rule", dict(domain.rules)), ("guess", rejections)]


def _compare(domain: str, part: str, old: dict[str, str], new: dict[str, str]) -> Iterator[Change]:
    for name in sorted({name for name, _ in old.items() ^ new.items()}):
        action = "added" if name not in old else "removed" if name not in new else "changed"
        yield Change(action, domain, part, name, old.get(name), new.get(name))
