"""The profile of a whole table, which shows itself readably at a prompt and in a notebook."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from dqs.columnar.column_names import find_column
from dqs.errors import counted
from dqs.profiling import wording
from dqs.profiling.concerns import Concern
from dqs.profiling.records import ColumnProfile
from dqs.reports.json_data import as_json_data

# Writes what a user of one face must type to cleanse with a knowledge base and a map.
MapWording = Callable[[str, Mapping[str, str]], str]

_MOST_COLUMNS_AT_A_PROMPT = 100


def map_as_keywords(kb: str, map: Mapping[str, str]) -> str:
    """Write a knowledge base and a map as the keywords of `dqs.cleanse`."""
    return f"kb={kb!r}, map={dict(map)!r}"


@dataclass(frozen=True, repr=False)
class Profile:
    """What a table holds. `profile["City"]` is the profile of one column.

    `map` gives a domain of `kb` to each column that clearly has one, ready to cleanse with.
    `attention` lists what to look at first, and `notes` say how the source was read.
    """

    source: str
    kb: str
    records: int
    attention: tuple[Concern, ...]
    map: dict[str, str]
    columns: tuple[ColumnProfile, ...]
    notes: tuple[str, ...]

    def __getitem__(self, heading: Hashable) -> ColumnProfile:
        headings = [column.name for column in self.columns]
        return self.columns[find_column(str(heading), headings, self.source)]

    # Without this, Python would iterate by asking `__getitem__` for the columns 0, 1 and so on.
    __iter__ = None

    @property
    def size(self) -> str:
        """The numbers of records and columns, in words."""
        return f"{counted(self.records, 'record')}, {counted(len(self.columns), 'column')}"

    @property
    def title(self) -> str:
        """The source and its size, in one line."""
        return f"Profile of {self.source}: {self.size}"

    @property
    def has_estimates(self) -> bool:
        """Whether any figure of any column is an estimate."""
        return any(
            column.estimated or any(domain.estimated for domain in column.domains)
            for column in self.columns
        )

    def to_dict(self) -> Any:
        """Return the whole profile as dictionaries and lists, ready to be written as JSON."""
        return as_json_data(self)

    def to_frame(self) -> pd.DataFrame:
        """Return the main figures as a DataFrame, with a row for each column of the table."""
        headings = pd.Index([column.name for column in self.columns], name="column")
        return pd.DataFrame(list(map(_main_figures, self.columns)), index=headings)

    def to_html(self, map_wording: MapWording = map_as_keywords) -> str:
        """Return the report, which is one page that loads nothing and runs nothing."""
        return self._page(map_wording, in_frame=False)

    def __repr__(self) -> str:
        lines = [self.title, *(f"- {concern.text}" for concern in self.attention)]
        if self.columns:
            shown = self.columns[:_MOST_COLUMNS_AT_A_PROMPT]
            rows = [[*wording.overview_row(column), _domain_names(column)] for column in shown]
            overview = pd.DataFrame(rows, columns=[*wording.OVERVIEW_HEADINGS, "Domains"])
            table = overview.set_index("Column").rename_axis(None).to_string()
            lines += ["", *map(str.rstrip, table.splitlines())]
            if len(shown) < len(self.columns):
                lines.append(f"and {len(self.columns) - len(shown):,} more, which to_frame() lists")
        if self.has_estimates:
            lines.append(wording.ESTIMATE_NOTE)
        if self.map:
            lines += ["", f"To cleanse: {map_as_keywords(self.kb, self.map)}"]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        """Show the report in a notebook, in a frame that keeps its styles to itself."""
        style = "width: 100%; height: 40rem; border: 0"
        page = escape(self._page(map_as_keywords, in_frame=True))
        return f'<iframe sandbox title="Profile" style="{style}" srcdoc="{page}"></iframe>'

    def _page(self, map_wording: MapWording, *, in_frame: bool) -> str:
        from dqs.reports.jinja_setup import environment  # only a job with a report pays for Jinja

        template = environment().get_template("profile.html")
        mapping = map_wording(self.kb, self.map)
        return template.render(profile=self, wording=wording, mapping=mapping, in_frame=in_frame)


def _domain_names(column: ColumnProfile) -> str:
    return ", ".join(domain.name for domain in column.domains)


def _main_figures(column: ColumnProfile) -> dict[str, object]:
    return {
        "type": column.type.name.value,
        "type_share": column.type.share,
        "filled": column.filled,
        "blank": column.blank,
        "placeholders": column.placeholders,
        "distinct": column.distinct,
        "shortest": column.lengths.shortest if column.lengths else None,
        "longest": column.lengths.longest if column.lengths else None,
        "stray_spaces": column.stray_spaces,
        "line_breaks": column.line_breaks,
        "invisible_characters": column.invisible_characters,
        "commonest": column.commonest[0].text if column.commonest else None,
        "shape": column.shapes[0].text if column.shapes else None,
        "domains": _domain_names(column),
        "estimated": ", ".join(column.estimated),
    }
