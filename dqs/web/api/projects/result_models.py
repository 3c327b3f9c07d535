"""What the routes of a project's result take and give."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, StrictBool

from dqs.cleansing.verdict import Status
from dqs.jobs.projects.result import browsing, deciding, filters
from dqs.jobs.projects.result.browsing import Sort
from dqs.jobs.projects.result.log import Action
from dqs.web.api.answers import Answer, Body, Done, Error
from dqs.web.api.projects.downloads import DownloadOptions

MOST_SELECTED = 10_000
LONGEST_SEARCH = 200

Id = Annotated[int, Field(ge=0, lt=2**31)]


class ResultFilter(Body):
    """What to show. With a `column`, the other fields are about its cell, and else the record.

    `search` finds words by their start, and `*text` anywhere. `value` is the id of a value.
    `misfits` are the records that decisions have set against a composite domain.
    """

    column: str | None = None
    status: Status | None = None
    search: Annotated[str, Field(max_length=LONGEST_SEARCH)] = ""
    decided: bool | None = None
    value: Id | None = None
    min_confidence: Annotated[float, Field(ge=0, le=1)] | None = None
    misfits: bool | None = None

    def filter(self) -> filters.Filter:
        """Return the filter as the jobs take it."""
        return filters.Filter(**self.model_dump(include=set(ResultFilter.model_fields)))


class ResultListing(ResultFilter):
    """A filter, an order and a page. Records sorted by `source` go `by` a column's position."""

    sort: Sort = Sort.CERTAINTY
    by: Id | None = None
    descending: bool = False
    offset: Id = 0
    limit: Annotated[int, Field(ge=1, le=500)] = 50

    def paging(self) -> browsing.Paging:
        """Return the order and the page as the jobs take them."""
        return browsing.Paging(self.sort, self.by, self.descending, self.offset, self.limit)


class ResultDownload(ResultFilter, DownloadOptions):
    """Which records to download, and how. In a CSV, `semicolons` take the place of commas."""

    data_only: bool = False
    semicolons: bool = False


class InColumn(Body):
    """A value or a record, by its id, in one cleansed column."""

    column: str
    id: Id


class ResultSelection(Body):
    """Values everywhere, single cells, or all that a filter shows, as they were at `revision`.

    With `everywhere`, each of the `cells` stands for all that have its value.
    """

    revision: str
    values: Annotated[tuple[InColumn, ...], Field(max_length=MOST_SELECTED)] = ()
    cells: Annotated[tuple[InColumn, ...], Field(max_length=MOST_SELECTED)] = ()
    everywhere: bool = False
    shown: ResultFilter | None = None

    def selection(self) -> deciding.Selection:
        """Return the selection as the jobs take it."""
        return deciding.Selection(
            self.revision,
            values=[deciding.InColumn(value.column, value.id) for value in self.values],
            cells=[deciding.InColumn(cell.column, cell.id) for cell in self.cells],
            everywhere=self.everywhere,
            shown=self.shown.filter() if self.shown else None,
        )


class DecidingOnResult(ResultSelection):
    """A decision on the selected cells. `text` is what they are retyped as.

    With `overrule`, it is made even if a composite domain objects, and its records are marked.
    """

    action: Action
    text: str | None = None
    overrule: StrictBool = False


class TeachingFromResult(ResultSelection):
    """The cells whose decisions are to be taught. `add_values` allows new leading values."""

    add_values: StrictBool = False


class UndoingOnResult(Body):
    """The decision to undo. With no `id`, it is the caller's own last one."""

    id: Id | None = None


class ResultColumnCounts(Answer):
    """How many of a cleansed column's cells, and of its distinct values, have each status."""

    name: str
    position: int
    domain: str
    cells: dict[Status, int]
    values: dict[Status, int]


class ResultOverview(Answer):
    """A result in figures. `dormant` counts the decisions that are kept but do not apply now."""

    revision: str
    kb: str
    names: list[str]
    records: dict[Status, int]
    columns: list[ResultColumnCounts]
    decisions: int
    dormant: int
    misfits: int


class ResultMember(Answer):
    """What one member of a composite domain has become, in a cell that holds them all."""

    name: str
    output: str | None
    status: Status


class ResultValue(Answer):
    """The `count` cells of a column that have the same source, verdict and decision.

    `proposed` is the correction or the suggestion that the cleanse had, whatever was decided since.
    """

    id: int
    count: int
    source: str | None
    output: str | None
    status: Status
    confidence: float
    reason: str
    suggestion: str | None
    proposed: str | None
    decision: Action | None
    members: list[ResultMember]


class ResultRecord(Answer):
    """A record: its row in the file, its source `cells`, and the value of each cleansed column.

    `objection` is what a composite domain has against it, as the decisions have left it.
    """

    id: int
    row: int
    status: Status
    cells: list[str | None]
    values: dict[str, ResultValue]
    objection: str | None


class _Page(Answer):
    revision: str
    total: int
    offset: int


class ResultValues(_Page):
    """A page of distinct values. Past the end of the list, it is the last page."""

    items: list[ResultValue]


class ResultRecords(_Page):
    """A page of records. Past the end of the list, it is the last page."""

    items: list[ResultRecord]


class ResultDecision(Answer):
    """A decision on so many `cells`."""

    id: int
    author: str
    at: datetime
    action: Action
    cells: int
    description: str


class DecidedOnResult(Done):
    """The decision that was made, or undone."""

    decision: ResultDecision


class TaughtFromResult(Done):
    """How many decisions the draft has learnt. The warnings say why any other was not taught."""

    taught: int
    new_values: list[str]


class Consent(Answer):
    """An answer to a question: send the request again, with `body` added to its own."""

    label: str
    body: dict[str, bool]


class ConsentNeeded(Error):
    """Nothing was done. If that is for want of a consent, `choices` says how to give it."""

    choices: tuple[Consent, ...] = ()
