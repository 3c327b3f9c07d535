"""What the routes of a project's duplicates take and give."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from dqs.jobs.projects.duplicates import browsing, deciding, filters
from dqs.jobs.projects.duplicates.choices import MatchChoices
from dqs.jobs.projects.duplicates.downloading import Download
from dqs.jobs.projects.duplicates.filters import Sort, State
from dqs.jobs.projects.duplicates.log import Action
from dqs.web.api.answers import Answer, Body, Done
from dqs.web.api.projects.downloads import DownloadOptions
from dqs.web.api.projects.models import Confidence, Name
from dqs.web.api.projects.result_models import LONGEST_SEARCH, Id

Names = Annotated[tuple[Name, ...], Field(max_length=1000)]
Ids = Annotated[tuple[Id, ...], Field(max_length=deciding.MOST_AT_ONCE)]
Revision = Annotated[str, Field(pattern=r"^[0-9a-f]{1,32}\.[0-9]{1,10}$")]


class MatchingProject(Body):
    """The options of a match. With `cleansed` false, the file is matched even if it has a result.

    Each of `on` is `COLUMN` or `COLUMN:ROLE`, and each of `survive` is `RULE` or `COLUMN=RULE`.
    """

    key: Name | None = None
    on: Names = ()
    must: Names = ()
    survive: Names = ()
    kb: Name | None = None
    policy: Name | None = None
    cleansed: bool = True

    def choices(self) -> MatchChoices:
        """Return the options as the jobs take them."""
        return MatchChoices(**self.model_dump())


class SavingMatchPolicy(Body):
    """The draft and the name of a new policy, and whether it holds the weights of the match."""

    kb: Name
    name: Name
    hold_weights: bool = False


class MatchFilter(Body):
    """What to show. `search` finds words by their start, and `*text` anywhere.

    `record` is a record's id. `differs`, a column, and the bounds on the confidence are for pairs.
    """

    state: State | None = None
    search: Annotated[str, Field(max_length=LONGEST_SEARCH)] = ""
    differs: Name | None = None
    at_least: Confidence | None = None
    at_most: Confidence | None = None
    record: Id | None = None

    def filter(self) -> filters.Filter:
        """Return the filter as the jobs take it."""
        return filters.Filter(**self.model_dump(include=set(MatchFilter.model_fields)))


class MatchListing(MatchFilter):
    """A filter, an order and a page. `first_member` skips some records of each cluster."""

    sort: Sort = Sort.CERTAINTY
    offset: Id = 0
    limit: Annotated[int, Field(ge=1, le=500)] = 50
    first_member: Id = 0

    def paging(self) -> browsing.Paging:
        """Return the order and the page as the jobs take them."""
        return browsing.Paging(self.sort, self.offset, self.limit, self.first_member)


class MatchDownload(DownloadOptions):
    """Which table to download, and how."""

    table: Download = Download.GOLDEN


class DecidingOnMatch(Body):
    """Whether the records of each pair or cluster are the same, as they were at `revision`.

    Give their ids, or else a filter, which stands for all the undecided ones that it shows.
    """

    revision: Revision
    same: bool
    pairs: Ids = ()
    clusters: Ids = ()
    shown_pairs: MatchFilter | None = None
    shown_clusters: MatchFilter | None = None

    def selection(self) -> deciding.Selection:
        """Return the selection as the jobs take it."""
        return deciding.Selection(
            self.revision,
            pairs=self.pairs,
            clusters=self.clusters,
            shown_pairs=self.shown_pairs.filter() if self.shown_pairs else None,
            shown_clusters=self.shown_clusters.filter() if self.shown_clusters else None,
        )


class TakingOut(Body):
    """The ids of the records that leave their cluster together."""

    revision: Revision
    records: Ids = ()


class UndoingOnMatch(Body):
    """The decision or the batch to undo. With neither, it is the caller's own last batch."""

    id: Id | None = None
    batch: Id | None = None


class DecidedOnMatch(Done):
    """How many decisions were made or undone. Those of one request are a `batch`."""

    batch: int
    count: int


class MatchField(Answer):
    """A column that records are shown with. It has a role and a weight if it was compared."""

    name: str
    role: str | None
    weight: float | None
    must: bool


class MatchOverview(Answer):
    """The counts as the decisions have left them. `out_of_date` says what has changed since."""

    revision: str
    cleansed_with: str | None
    out_of_date: str | None
    key: str | None
    fields: list[MatchField]
    records: dict[str, int]
    pairs: dict[State, int]
    clusters: dict[State, int]
    golden_records: int
    decisions: int
    dormant: int


class MatchDecision(Answer):
    """A decision that stands. `record` is the id of one of those that it is about."""

    id: int
    batch: int
    author: str
    at: datetime
    action: Action
    record: int
    description: str


class MatchRecord(Answer):
    """A record with a cell for each of the match's fields. Its `key` may be its row's number."""

    id: int
    key: str
    cells: list[str]
    cluster_size: int


class MatchPair(Answer):
    """A pair that the match found Possible, with the decisions that have settled it."""

    id: int
    state: State
    confidence: float
    reason: str
    agreements: dict[str, str]
    records: list[MatchRecord]
    decisions: list[MatchDecision]


class MatchCluster(Answer):
    """A cluster with up to eight of its records, and the evidence of its `weakest` pair.

    `sources` has the id of the record that each `golden` cell is from, and `survivor` is the
    golden record's key.
    """

    id: int
    state: State
    size: int
    confidence: float | None
    reason: str | None
    weakest: list[str]
    records: list[MatchRecord]
    golden: list[str]
    sources: list[int]
    survivor: str | None
    golden_fault: str | None
    decisions: list[MatchDecision]


class MatchPairs(Answer):
    """A page of pairs."""

    revision: str
    total: int
    items: list[MatchPair]


class MatchClusters(Answer):
    """A page of clusters."""

    revision: str
    total: int
    items: list[MatchCluster]
