"""The routes that list the candidates waiting for review, decide them, and undo decisions."""

from fastapi import Response
from pydantic import Field

from dqs.jobs.review import queue
from dqs.jobs.review.listing import page_of_candidates
from dqs.knowledge.candidates import Action, Choice, Shown
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Body, Limit, Offset, answer, new_router
from dqs.web.dependencies import LibraryToEdit, LibraryToRead

router = new_router()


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

    def as_choice(self) -> Choice:
        """Return the decision as the job takes it."""
        shown = Shown(self.shown.action, self.shown.target) if self.shown else None
        return Choice(self.id, self.action, self.target, shown)


class Decisions(Body):
    """Decisions that are made together."""

    decisions: list[Decision]


class Undoing(Body):
    """The decisions to undo. With no ids, they are those that the caller last made together."""

    ids: list[int] = Field(default_factory=list)


@router.get("/kbs/{kb}/candidates")
@needs(Permission.READ)
def list_candidates(
    kb: str,
    library: LibraryToRead,
    domain: str | None = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Response:
    """List the candidates that are waiting for a decision."""
    page = page_of_candidates(library.session, kb, domain=domain, offset=offset, limit=limit)
    shown = [candidate.as_json() for candidate in page.candidates]
    return answer({"total": page.total, "candidates": shown})


@router.post("/kbs/{kb}/decisions")
@needs(Permission.EDIT)
def decide(kb: str, body: Decisions, library: LibraryToEdit) -> Response:
    """Make all of these decisions, or none."""
    choices = [decision.as_choice() for decision in body.decisions]
    return answer({"decided": queue.decide(library.session, kb, choices).done})


@router.post("/kbs/{kb}/decisions/undo")
@needs(Permission.EDIT)
def undo(kb: str, body: Undoing, library: LibraryToEdit) -> Response:
    """Undo decisions, and put their candidates back in the queue."""
    return answer({"undone": queue.undo(library.session, kb, *body.ids)})
