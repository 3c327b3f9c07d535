"""The bodies, queries and answers of the routes of the review queue."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator

from dqs.jobs.review.filtering import LARGEST_COUNT
from dqs.knowledge.candidates import Action, Choice, Shown
from dqs.store.drafts.queue.filters import Filter, Order
from dqs.web.api.answers import Answer, Body, Done, Limit, Offset

_Count = Annotated[int, Field(ge=0, le=LARGEST_COUNT)]
_Confidence = Annotated[float, Field(ge=0, le=1)]


class _FilterFields(BaseModel):
    domain: str | None = None
    proposed: Literal["new", "synonym", "error", "placeholder"] | None = None
    target: str | None = None
    min_count: _Count | None = None
    max_count: _Count | None = None
    min_confidence: _Confidence | None = None
    max_confidence: _Confidence | None = None
    search: str | None = None

    def given(self) -> dict[str, object]:
        """Return the parts of the filter that are set."""
        return self.model_dump(include=set(_FilterFields.model_fields), exclude_none=True)

    def as_filter(self) -> Filter:
        """Return the filter as the jobs take it."""
        return Filter(**self.given())  # type: ignore[arg-type]


class CandidateFilter(_FilterFields, Body):
    """Which candidates are wanted. `target` is a whole value, and `search` any part of one."""


class FilterQuery(_FilterFields):
    """A filter in an address, where a form may have left a field blank."""

    @field_validator(*_FilterFields.model_fields, mode="before")
    @classmethod
    def _none_if_blank(cls, value: object) -> object:
        return None if isinstance(value, str) and not value.strip() else value


class CandidateQuery(FilterQuery):
    """A filter, an order and a page. Without `sort`, the order is that of the queue."""

    sort: Order = None
    offset: Offset = 0
    limit: Limit = 100


class SheetQuery(FilterQuery):
    """The candidates that a sheet is to have, and its format."""

    format: Literal["xlsx", "csv"] = "xlsx"


class OpenCandidate(Answer):
    """A value that waits for a decision, with what is proposed for it."""

    id: int
    domain: str
    value: str
    count: int
    action: Action
    target: str | None
    confidence: float
    origins: list[str]


class CandidateList(Answer):
    """A page of candidates. With `has_more`, counting stopped at `total`.

    A list of at most 1,000 has a `fingerprint`, for a decision on all of it.
    """

    total: int
    has_more: bool
    fingerprint: str | None
    candidates: list[OpenCandidate]


class ShownProposal(Body):
    """What was proposed for a candidate when it was listed."""

    action: Action
    target: str | None = None


class Decision(Body):
    """A decision on one candidate. With no action, the candidate is approved as proposed.

    `target` is the value that a synonym or an error belongs to, or the guess that is rejected.
    With `shown`, the decision is refused if something else is proposed by now.
    """

    id: int
    action: Action | None = None
    target: str | None = None
    shown: ShownProposal | None = None


class _Deciding(Body):
    action: Action | None = None
    target: str | None = None
    new: bool | None = Field(
        None,
        description="Whether a target that the domain lacks becomes a leading value. If not, the"
        " answer has `choices`. By default it does, unless it looks like a slip in typing.",
    )


class Decisions(_Deciding):
    """Decisions that are made together. `action` and `target` hold for those that have none."""

    decisions: list[Decision]

    def choices(self) -> list[Choice]:
        """Return the decisions as the job takes them."""
        return [
            Choice(
                decision.id,
                decision.action or self.action,
                decision.target or self.target,
                Shown(decision.shown.action, decision.shown.target) if decision.shown else None,
            )
            for decision in self.decisions
        ]


class DecisionOnFilter(_Deciding):
    """One decision on all that a filter shows. With no action, each is approved as proposed."""

    filter: CandidateFilter
    fingerprint: str | None = None


class Decided(Done):
    """How many candidates were decided. Any that were skipped are among the warnings."""

    decided: int


class Undoing(Body):
    """The decisions to undo. With no ids, they are those that the caller last made together."""

    ids: list[int] = Field(default_factory=list)


class DecisionsUndone(Done):
    """How many decisions were undone."""

    undone: int


class PastDecision(Answer):
    """A decision on the candidate with this `id`. Those made together share a `batch`."""

    id: int
    batch: int
    domain: str
    value: str
    action: Action
    target: str | None
    decided_by: str
    decided_at: datetime
    undone_by: str | None
    undone_at: datetime | None


class PastDecisions(Answer):
    """A page of decisions, the newest first. With `has_more`, counting stopped at `total`."""

    total: int
    has_more: bool
    decisions: list[PastDecision]


class WaitingCandidates(Answer):
    """For each knowledge base that has open candidates, their count in each domain."""

    waiting: dict[str, dict[str, int]]
