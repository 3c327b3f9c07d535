"""The parts of a domain."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import repeat
from typing import Any

from dqs.errors import DqsError, InputError
from dqs.knowledge.checks import entered
from dqs.knowledge.parts.part import Items, Lines, Part
from dqs.knowledge.parts.sections import SectionReader, SectionWriter
from dqs.knowledge.records import (
    REJECTED,
    Composite,
    Domain,
    Kind,
    Relation,
    Rewrite,
    Rule,
    Settings,
    Value,
)
from dqs.knowledge.relations import Relations
from dqs.knowledge.rewrites import with_rewrite
from dqs.knowledge.rules import recheck, with_rule
from dqs.knowledge.settings import stored_settings
from dqs.knowledge.value_edits import Groups
from dqs.text.keys import key

# Values and rejected guesses share one file of an export.
_VALUES_FILE = "values"
_VALUES_HEADER = ("value", "kind", "target")

_KINDS = {kind.value: kind for kind in Kind}


class DomainSettings(Part):
    """A domain's settings. Only those that differ from their defaults are kept."""

    def to_snapshot(self, settings: Settings) -> dict[str, Any]:
        return settings.chosen()

    def from_snapshot(self, stored: dict[str, Any]) -> Settings:
        return Settings(**stored)

    def write(self, domain: Domain, section: SectionWriter) -> None:
        section.keys.update(domain.settings.chosen())

    def read(self, domain: Domain, section: SectionReader) -> Settings:
        chosen = section.take_settings()
        # Checking a type's options loads its library, which a job may have no other need of.
        settings = Settings(**chosen) if section.folder.is_built_in else stored_settings(chosen)
        section.folder.domain_settings[domain.name] = settings
        return settings

    def lines(self, domain: Domain) -> Lines:
        in_effect = asdict(domain.settings) | {"unknown": domain.unknown}
        return {
            name.replace("_", "-"): "default" if value is None else str(value)
            for name, value in in_effect.items()
        }

    def lines_to_compare(self, old: Domain, new: Domain) -> tuple[Lines, Lines]:
        """Also tell `unknown` left to its default from `unknown` set to that same value.

        The two cleanse alike today, but have different hashes.
        """
        before, after = self.lines(old), self.lines(new)
        both_exist = old.name and new.name
        if both_exist and before["unknown"] == after["unknown"]:
            if old.settings.unknown is None and _sets_unknown_to_its_default(new):
                before["unknown"] += " (default)"
            if new.settings.unknown is None and _sets_unknown_to_its_default(old):
                after["unknown"] += " (default)"
        return before, after

    def items(self, settings: Settings) -> Items:
        return {name.replace("_", "-"): value for name, value in settings.chosen().items()}

    def from_items(self, items: Items) -> Settings:
        return Settings(**{name.replace("-", "_"): value for name, value in items.items()})


class Values(Part):
    """A domain's values. The snapshot maps each kind to its texts, and each text to its target."""

    def to_snapshot(self, values: tuple[Value, ...]) -> dict[str, dict[str, str | None]]:
        targets: dict[Kind, dict[str, str | None]] = {kind: {} for kind in Kind}
        for text, kind, target in values:
            targets[kind][text] = target
        return {kind.value: targets[kind] for kind in Kind if targets[kind]}

    def from_snapshot(self, stored: dict[str, dict[str, str | None]]) -> tuple[Value, ...]:
        targets = {Kind(kind_name): texts for kind_name, texts in stored.items()}
        values: list[Value] = []
        for kind in Kind:
            of_kind = targets.get(kind, {})
            # This is `Value(text, kind, target)` for each, without a call in Python.
            fields = zip(of_kind, repeat(kind), of_kind.values())
            values += map(tuple.__new__, repeat(Value), fields)
        return tuple(values)

    def write(self, domain: Domain, section: SectionWriter) -> None:
        groups = Groups(domain.values, domain.settings.case_sensitive)
        section.add_rows(_VALUES_FILE, _VALUES_HEADER, groups.by_group())

    def read(self, domain: Domain, section: SectionReader) -> tuple[Value, ...]:
        file_name, rows = section.file(_VALUES_FILE, _VALUES_HEADER)
        if section.folder.is_built_in:  # checking its thousands of values would slow every start
            return tuple(
                [Value(text, _KINDS[kind], target or None) for text, kind, target in rows.values()]
            )
        errors_by_line: dict[int, DqsError] = {}
        values_by_kind: dict[Kind, dict[int, Value]] = {kind: {} for kind in Kind}
        for line, row in rows.items():
            if _is_rejection(row):
                continue
            try:
                value = _value_in(row)
                values_by_kind[value.kind][line] = value
            except DqsError as error:
                errors_by_line[line] = error

        # In the order of the kinds, each target is inserted before the values that point to it.
        groups = Groups(case_sensitive=domain.settings.case_sensitive)
        for values_by_line in values_by_kind.values():
            for line, value in values_by_line.items():
                try:
                    groups.insert(value)
                except DqsError as error:
                    errors_by_line[line] = error

        for line in sorted(errors_by_line):
            section.folder.note(f"{file_name}, line {line}", errors_by_line[line])
        return tuple(groups)

    def lines(self, domain: Domain) -> Lines:
        return {
            value.text: f"{value.kind} of {value.target}" if value.target else str(value.kind)
            for value in domain.values
        }

    def items(self, values: tuple[Value, ...]) -> Items:
        return {text: (kind, target) for text, kind, target in values}

    def from_items(self, items: Items) -> tuple[Value, ...]:
        return tuple(Value(text, _KINDS[kind], target) for text, (kind, target) in items.items())

    def spellings(self, item: tuple[str, str | None]) -> list[str]:
        _, target = item
        return [target] if target else []


class Rewrites(Part):
    """The regular expressions by which a domain changes its cells. Their order is content."""

    def from_snapshot(self, stored: list[list[str]]) -> tuple[Rewrite, ...]:
        return tuple(Rewrite(*fields) for fields in stored)

    def write(self, domain: Domain, section: SectionWriter) -> None:
        for rewrite in domain.rewrites:
            section.add_table(self.field, **rewrite._asdict())

    def read(self, domain: Domain, section: SectionReader) -> tuple[Rewrite, ...]:
        rewrites: tuple[Rewrite, ...] = ()
        for table in section.subsections(self.field):
            rewrites = with_rewrite(
                rewrites,
                name=table.take_unchecked("name", ""),
                pattern=table.take_unchecked("pattern", ""),
                replacement=table.take_unchecked("replacement", ""),
            )
        return rewrites

    def lines(self, domain: Domain) -> Lines:
        return {
            rewrite.name: f"{number}. '{rewrite.pattern}' -> '{rewrite.replacement}'"
            for number, rewrite in enumerate(domain.rewrites, start=1)
        }


class TermRelations(Part):
    """The words and phrases that a domain replaces inside a value."""

    def to_snapshot(self, relations: tuple[Relation, ...]) -> list[Relation]:
        return sorted(relations)

    def from_snapshot(self, stored: list[list[Any]]) -> tuple[Relation, ...]:
        return tuple(Relation(*fields) for fields in stored)

    def write(self, domain: Domain, section: SectionWriter) -> None:
        for relation in sorted(domain.relations, key=lambda relation: key(relation.term)):
            section.add_table(self.field, **relation._asdict())

    def read(self, domain: Domain, section: SectionReader) -> tuple[Relation, ...]:
        relations = Relations()
        for table in section.subsections(self.field):
            relations.add(
                term=table.take_unchecked("term", ""),
                replacement=table.take_unchecked("replacement", ""),
                suffix=table.take("suffix", False),
            )
        relations.check()
        return tuple(relations)

    def lines(self, domain: Domain) -> Lines:
        return {
            term: f"{replacement} (suffix)" if suffix else replacement
            for term, replacement, suffix in domain.relations
        }

    def items(self, relations: tuple[Relation, ...]) -> Items:
        return {term: (replacement, suffix) for term, replacement, suffix in relations}

    def from_items(self, items: Items) -> tuple[Relation, ...]:
        return tuple(sorted(Relation(term, *item) for term, item in items.items()))


class Rules(Part):
    """The named rules that a domain's values must meet."""

    def to_snapshot(self, rules: tuple[Rule, ...]) -> list[Rule]:
        return sorted(rules)

    def from_snapshot(self, stored: list[list[str]]) -> tuple[Rule, ...]:
        return tuple(Rule(*fields) for fields in stored)

    def write(self, owner: Domain | Composite, section: SectionWriter) -> None:
        for rule in sorted(owner.rules):
            section.add_table(self.field, name=rule.name, rule=rule.text)

    def read(self, owner: Domain | Composite, section: SectionReader) -> tuple[Rule, ...]:
        rules: tuple[Rule, ...] = ()
        for table in section.subsections(self.field):
            name = table.take_unchecked("name", "")
            rules = with_rule(rules, name, text=table.take_unchecked("rule", ""))
        recheck(rules, self.subject(owner, section))
        return rules

    def subject(self, domain: Any, section: SectionReader, /) -> Settings | Mapping[str, Settings]:
        """Return the settings that the rules must suit."""
        return section.folder.domain_settings[domain.name]

    def lines(self, owner: Domain | Composite) -> Lines:
        return {rule.name: rule.text for rule in owner.rules}

    def items(self, rules: tuple[Rule, ...]) -> Items:
        return dict(rules)

    def from_items(self, items: Items) -> tuple[Rule, ...]:
        return tuple(sorted(Rule(*item) for item in items.items()))


class Rejections(Part):
    """The guesses that a steward turned down, each as a cell and the value it was taken for."""

    def to_snapshot(self, rejections: tuple[tuple[str, str], ...]) -> list[tuple[str, str]]:
        return sorted(rejections)

    def from_snapshot(self, stored: list[list[str]]) -> tuple[tuple[str, str], ...]:
        return tuple((text, target) for text, target in stored)

    def write(self, domain: Domain, section: SectionWriter) -> None:
        rows = [(text, REJECTED, target) for text, target in sorted(domain.rejections)]
        section.add_rows(_VALUES_FILE, _VALUES_HEADER, rows)

    def read(self, domain: Domain, section: SectionReader) -> tuple[tuple[str, str], ...]:
        if section.folder.is_built_in:
            return ()
        _, rows = section.file(_VALUES_FILE, _VALUES_HEADER)
        rejections_by_key = {
            (key(text), key(target)): (entered(text), entered(target))
            for text, _, target in filter(_is_rejection, rows.values())
        }
        return tuple(rejections_by_key.values())

    def lines(self, domain: Domain) -> Lines:
        return {f"{text} -> {target}": "rejected" for text, target in domain.rejections}

    def items(self, rejections: tuple[tuple[str, str], ...]) -> Items:
        return {f"{text} -> {target}": (text, target) for text, target in rejections}

    def from_items(self, items: Items) -> tuple[tuple[str, str], ...]:
        return self.from_snapshot(sorted(map(list, items.values())))

    def spellings(self, guess: list[str]) -> list[str]:
        return guess


def _sets_unknown_to_its_default(domain: Domain) -> bool:
    without_setting = replace(domain, settings=replace(domain.settings, unknown=None))
    return domain.settings.unknown == without_setting.unknown


def _is_rejection(row: list[str]) -> bool:
    """Whether a row of the file of values has three cells, and the kind `rejected`."""
    return row[1:-1] == [REJECTED]


def _value_in(row: list[str]) -> Value:
    """Read a row of the file of values. Its empty last cells may be missing."""
    text, kind_name, target, *extra_cells = [*row, "", ""]
    kind = _KINDS.get(key(kind_name))
    if kind is None or any(extra_cells):
        raise InputError(f"A line is a value, its kind ({', '.join(Kind)}) and a target.")
    needs_target = kind in (Kind.SYNONYM, Kind.ERROR)
    if bool(target.strip()) != needs_target:
        raise InputError("Synonyms and errors have a target; other kinds have none.")
    return Value(text, kind, target)
