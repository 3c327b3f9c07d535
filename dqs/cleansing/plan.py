"""The plan of a cleanse: which judge each mapped column has, and which columns go together.

A batch and a single record follow the same plan, so how composite domains apply is said only here.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from dqs.cleansing.composites.judge import CompositeJudge
from dqs.cleansing.composites.records import UNMAPPED
from dqs.cleansing.judges import Judges
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Verdict
from dqs.errors import InputError
from dqs.knowledge.records import Composite, KnowledgeBase
from dqs.text.keys import key
from dqs.valuetypes.kinds import TEXTS, ValueKind

# A cell's text, and the verdict on it.
JudgedCell: TypeAlias = tuple[str | None, Verdict]
# The verdict on one cell, or the verdicts on a batch's column.
Outcome = TypeVar("Outcome")

# After a domain's name in a mapping, this keeps the column out of every composite domain.
ALONE = ":alone"


@dataclass(frozen=True, eq=False)
class ColumnGroup:
    """Columns that a composite domain checks against each other.

    `columns` gives the column of each member that is mapped.
    """

    judge: CompositeJudge
    columns: dict[str, str]

    def resolve(self, rows: Iterable[Sequence[JudgedCell]]) -> list[list[JudgedCell]]:
        """Revise the verdicts of each row, which has one for each of `columns`, as a whole."""
        unmapped = dict.fromkeys(self.judge.members, UNMAPPED)
        records = [unmapped | dict(zip(self.columns, row, strict=True)) for row in rows]
        self.judge.resolve(records)
        return [[record[member] for member in self.columns] for record in records]


def judge_with_members(
    judge: CompositeJudge, cells: Sequence[str | None]
) -> list[list[JudgedCell]]:
    """Judge cells that each hold all members. Each gets its own verdict, then its members'."""
    return [
        [(cell, verdict), *(record[member] for member in judge.members)]
        for cell, (verdict, record) in zip(cells, judge.judge(cells), strict=True)
    ]


class Plan:
    """A mapping of columns to domains, looked up in one knowledge base.

    With `fill`, its composite domains also fill blank members.
    """

    def __init__(self, judges: Judges, mapping: Mapping[str, str], fill: bool = False) -> None:
        self._all_judges = judges
        self._mapping = mapping
        self.fill = fill
        self.judges = {
            column: self._judge(domain.removesuffix(ALONE)) for column, domain in mapping.items()
        }
        self.groups: list[ColumnGroup] = []
        for composite in sorted(judges.kb.composites, key=lambda composite: key(composite.name)):
            self.groups += self._groups_of(composite)

    @property
    def kb(self) -> KnowledgeBase:
        """The version whose domains the columns are mapped to."""
        return self._all_judges.kb

    @property
    def kb_label(self) -> str:
        """The name of the version that is used, such as `geo@3`."""
        return self._all_judges.kb.label

    def in_date_system(self, year: int) -> "Plan":
        """Return the plan for a source whose day numbers count from this year: 1900 or 1904."""
        if year == self._all_judges.date_system:
            return self
        return Plan(self._all_judges.in_date_system(year), self._mapping, self.fill)

    def members(self, column: str) -> list[str]:
        """List the members that each cell of a column holds, if it is mapped to a composite."""
        judge = self.judges[column]
        return [] if isinstance(judge, Judge) else list(judge.members)

    def value_kind(self, column: str) -> ValueKind:
        """Say whether a column's domain has texts, numbers or dates. A composite has texts."""
        judge = self.judges[column]
        return judge.value_type.kind if isinstance(judge, Judge) else TEXTS

    def notes(self) -> list[str]:
        """Say which columns were checked together, in lines for the summary."""
        notes = []
        for group in self.groups:
            columns = ", ".join(group.columns.values())
            if len(group.columns) > 1:
                notes.append(f"Checked {columns} together, as {group.judge.name}.")
            else:
                notes.append(f"Checked {columns} against the combinations of {group.judge.name}.")
        return notes

    def apply(
        self,
        judge_column: Callable[[str], list[Outcome]],
        resolve_group: Callable[[ColumnGroup, list[Outcome]], list[Outcome]],
    ) -> dict[str, list[Outcome]]:
        """Judge each mapped column alone, then let each group revise its columns' verdicts.

        The result has each column's own outcome, followed by one for each of its `members`.
        """
        outcomes = {column: judge_column(column) for column in self.judges}
        for group in self.groups:
            columns = group.columns.values()
            revised = resolve_group(group, [outcomes[column][0] for column in columns])
            for column, outcome in zip(columns, revised, strict=True):
                outcomes[column] = [outcome]
        return outcomes

    def _judge(self, domain: str) -> Judge | CompositeJudge:
        judge = self._all_judges.judge(domain)
        return judge.filling() if self.fill and isinstance(judge, CompositeJudge) else judge

    def _applies(self, composite: Composite, mapped_members: list[str]) -> bool:
        """Whether a composite domain has anything to say about these of its members.

        For a member that has no list of its own, the combinations are one, even if it is alone.
        """
        if len(mapped_members) == 1:
            has_no_list = self._all_judges.domain(mapped_members[0]).unknown == "correct"
            return has_no_list and bool(composite.combinations)
        return bool(mapped_members and (composite.rules or composite.combinations or self.fill))

    def _groups_of(self, composite: Composite) -> list[ColumnGroup]:
        """Pair up the members' columns: the first of each member, then the second, and so on."""
        columns_of = {member: self._columns_mapped_to(member) for member in composite.members}
        columns_of = {member: columns for member, columns in columns_of.items() if columns}
        if not self._applies(composite, list(columns_of)):
            return []
        if len({len(columns) for columns in columns_of.values()}) > 1:
            member = max(columns_of, key=lambda member: len(columns_of[member]))
            raise InputError(
                f"{', '.join(columns_of[member])} all map to {member}, so it is unclear which go"
                f" together in {composite.name}.",
                remedy="Map as many columns to each member, in one order, or keep one out with"
                f" COLUMN={member}{ALONE}.",
            )
        judge = self._all_judges.composite(composite)
        if self.fill:
            judge = judge.filling()
        return [
            ColumnGroup(judge, dict(zip(columns_of, together, strict=True)))
            for together in zip(*columns_of.values(), strict=True)
        ]

    def _columns_mapped_to(self, member: str) -> list[str]:
        return [
            column
            for column, judge in self.judges.items()
            if judge.name == member and not self._mapping[column].endswith(ALONE)
        ]
