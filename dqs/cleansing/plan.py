"""What a mapping of columns to domains asks for: who judges each column, and which go together."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dqs.cleansing.composites.judge import UNMAPPED, CompositeJudge
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Verdict
from dqs.errors import InputError, NotFoundError, not_found
from dqs.knowledge.records import KnowledgeBase
from dqs.text.keys import key


class Group(NamedTuple):
    """Columns that are checked together: for each member that is mapped, its column."""

    judge: CompositeJudge
    columns: dict[str, str]


class Compiled:
    """A knowledge base whose domains are compiled when first used. Thresholds hold for all."""

    def __init__(
        self,
        kb: KnowledgeBase,
        auto_correct: float | None = None,
        suggest: float | None = None,
        date_system: int = 1900,
    ) -> None:
        self.kb, self._thresholds, self.date_system = kb, (auto_correct, suggest), date_system
        self._domains: dict[str, Judge] = {}
        self._composites: dict[str, CompositeJudge] = {}

    def in_date_system(self, year: int) -> "Compiled":
        return Compiled(self.kb, *self._thresholds, year)

    def domain(self, name: str) -> Judge:
        if key(name) not in self._domains:
            domain = self.kb.domain(name)
            self._domains[key(name)] = Judge(domain, *self._thresholds, self.date_system)
        return self._domains[key(name)]

    def judge(self, name: str) -> Judge | CompositeJudge:
        for composite in self.kb.composites:
            if key(composite.name) == key(name):
                if composite.name not in self._composites:
                    members = {member: self.domain(member) for member in composite.members}
                    self._composites[composite.name] = CompositeJudge(composite, members)
                return self._composites[composite.name]
        try:
            return self.domain(name)
        except NotFoundError:
            names = [d.name for d in self.kb.domains] + [c.name for c in self.kb.composites]
            raise not_found("domain", name, names, self.kb.label) from None


class Plan:
    def __init__(self, compiled: Compiled, mapping: Mapping[str, str]) -> None:
        if not (
            isinstance(mapping, Mapping)
            and mapping
            and all(isinstance(v, str) for v in mapping.values())
        ):
            raise InputError("Map at least one column to a domain, as in {'State': 'us-ca-state'}.")
        self._compiled, self._mapping = compiled, mapping
        self.judges: dict[str, Judge | CompositeJudge] = {}
        alone = set()
        for column, name in mapping.items():
            domain = name.removesuffix(":alone")
            self.judges[str(column)] = compiled.judge(domain)
            if domain != name:
                alone.add(str(column))
        self.groups: list[Group] = []
        for composite in sorted(compiled.kb.composites, key=lambda each: key(each.name)):
            columns = {
                member: [c for c, j in self.judges.items() if j.name == member and c not in alone]
                for member in composite.members
            }
            columns = {member: found for member, found in columns.items() if found}
            if len(columns) < 2 or not (composite.rules or composite.combinations):
                continue
            if len({len(found) for found in columns.values()}) > 1:
                member = max(columns, key=lambda each: len(columns[each]))
                raise InputError(
                    f"{', '.join(columns[member])} all map to {member}, so it is unclear which go"
                    f" together in {composite.name}. Map as many columns to each member, in one"
                    f" order, or keep one out with COLUMN={member}:alone."
                )
            judge = compiled.judge(composite.name)
            assert isinstance(judge, CompositeJudge)
            for together in zip(*columns.values(), strict=True):
                self.groups.append(Group(judge, dict(zip(columns, together, strict=True))))

    def in_date_system(self, year: int) -> "Plan":
        """The plan for a source whose day numbers count from this year: 1900 or 1904."""
        if year == self._compiled.date_system:
            return self
        return Plan(self._compiled.in_date_system(year), self._mapping)

    def parts(self, column: str) -> list[str]:
        """The names that a column's verdicts go under: its own, then those of a whole's members."""
        judge, name = self.judges[column], column.strip()
        members = judge.members if isinstance(judge, CompositeJudge) else ()
        return [name, *(f"{name}_{member}" for member in members)]

    def notes(self) -> list[str]:
        return [
            f"Checked {', '.join(group.columns.values())} together, as {group.judge.name}."
            for group in self.groups
        ]

    def judge_cells(
        self, cells: Mapping[str, Sequence[tuple[str | None, bool]]]
    ) -> dict[str, list[list[tuple[str | None, Verdict]]]]:
        """Records with no batch. A cell is its text, and whether it had a type.

        For each column and record, the result has a cell and its verdict for each of `parts`.
        """
        found: dict[str, list[list[tuple[str | None, Verdict]]]] = {}
        for column, judge in self.judges.items():
            known: dict[tuple[str | None, bool], list[tuple[str | None, Verdict]]] = {}
            for plain in {plain for _, plain in cells[column]}:
                texts = list({text: None for text, own in cells[column] if own is plain})
                if isinstance(judge, Judge):
                    parts = [[pair] for pair in zip(texts, judge.judge(texts, plain), strict=True)]
                else:
                    wholes = zip(texts, judge.judge(texts), strict=True)
                    parts = [[(text, whole), *record.values()] for text, (whole, record) in wholes]
                known |= {(text, plain): own for text, own in zip(texts, parts, strict=True)}
            found[column] = [known[cell] for cell in cells[column]]
        for composite, columns in self.groups:
            rows = list(zip(*([own[0] for own in found[c]] for c in columns.values()), strict=True))
            blank = dict.fromkeys(composite.members, UNMAPPED)
            records = {row: blank | dict(zip(columns, row, strict=True)) for row in rows}
            composite.resolve(list(records.values()))
            found |= {c: [[records[row][member]] for row in rows] for member, c in columns.items()}
        return found
