"""The parts of a composite domain."""

import json

from dqs.errors import not_found
from dqs.knowledge.checks import check_text
from dqs.knowledge.composites import check_delimiter, check_members, combination
from dqs.knowledge.parts.of_domain import Rules
from dqs.knowledge.parts.part import Items, Lines, Part
from dqs.knowledge.parts.sections import SectionReader, SectionWriter
from dqs.knowledge.records import Composite, Settings


class Members(Part):
    """The names of the domains that are checked together. Their order has a meaning."""

    def from_snapshot(self, stored: list[str]) -> tuple[str, ...]:
        return tuple(stored)

    def write(self, composite: Composite, section: SectionWriter) -> None:
        section.put(self.field, composite.members)

    def read(self, composite: Composite, section: SectionReader) -> tuple[str, ...]:
        section.folder.composite_names.append(composite.name)
        members = section.take(self.field, [])
        domain_names = section.folder.domain_settings.keys()
        for member in members:
            if not isinstance(member, str) or member not in domain_names:
                raise not_found("domain", str(member), domain_names)
        return check_members(members)

    def lines(self, composite: Composite) -> Lines:
        """List nothing, because the line for the composite domain itself shows its members."""
        return {}

    def shown(self, blank: Composite, name: str, members: list[str]) -> str:
        return ", ".join(members)


class Delimiter(Part):
    """The text between the members' values where one cell holds them all."""

    def write(self, composite: Composite, section: SectionWriter) -> None:
        section.put(self.field, composite.delimiter)

    def read(self, composite: Composite, section: SectionReader) -> str | None:
        return check_delimiter(section.take_unchecked(self.field, None))

    def lines(self, composite: Composite) -> Lines:
        return {self.field: composite.delimiter or "default"}


class Description(Part):
    """The text that says what the composite domain is for."""

    def write(self, composite: Composite, section: SectionWriter) -> None:
        section.put(self.field, composite.description)

    def read(self, composite: Composite, section: SectionReader) -> str:
        return check_text(section.take_unchecked(self.field, ""), "description")

    def lines(self, composite: Composite) -> Lines:
        return {self.field: composite.description}


class CrossRules(Rules):
    """The rules that span the members. They are kept as a domain's rules are."""

    def subject(self, composite: Composite, section: SectionReader) -> dict[str, Settings]:
        return {member: section.folder.domain_settings[member] for member in composite.members}


class Combinations(Part):
    """The values that are known to go together, one for each member."""

    def to_snapshot(self, combinations: tuple[tuple[str, ...], ...]) -> list[tuple[str, ...]]:
        return sorted(combinations)

    def from_snapshot(self, stored: list[list[str]]) -> tuple[tuple[str, ...], ...]:
        return tuple(map(tuple, stored))

    def write(self, composite: Composite, section: SectionWriter) -> None:
        section.add_rows(self.field, composite.members, sorted(composite.combinations))

    def read(self, composite: Composite, section: SectionReader) -> tuple[tuple[str, ...], ...]:
        file_name, rows = section.file(self.field, header=composite.members)
        combinations = set()
        for line, row in rows.items():
            with section.folder.noting(f"{file_name}, line {line}"):
                combinations.add(combination(composite, row))
        return tuple(sorted(combinations))

    def lines(self, composite: Composite) -> Lines:
        return {json.dumps(cells, ensure_ascii=False): "known" for cells in composite.combinations}

    def items(self, combinations: tuple[tuple[str, ...], ...]) -> Items:
        return {json.dumps(cells, ensure_ascii=False): cells for cells in combinations}

    def from_items(self, items: Items) -> tuple[tuple[str, ...], ...]:
        return tuple(sorted(map(tuple, items.values())))

    def spellings(self, cells: list[str]) -> list[str]:
        return cells
