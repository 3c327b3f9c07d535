"""The routes that list the candidates waiting for review, decide them, and undo decisions."""

from pathlib import Path
from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import FileResponse

from dqs.errors import counted, quoted
from dqs.jobs import kb_names
from dqs.jobs.review import listing, queue, sheets
from dqs.jobs.review.deciding import Manner, ReviewResult
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action
from dqs.messages import Message
from dqs.tables.places import Destination
from dqs.web.access import Caller, Permission, needs
from dqs.web.api import review_models as models
from dqs.web.api.answers import Limit, Offset, new_router
from dqs.web.api.sent_files import FileOptions, Sent
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead
from dqs.web.downloads import download_as
from dqs.web.file_bodies import BODY_IS_A_FILE
from dqs.web.questions import Choice, Question, asking_about_the_target

router = new_router()

_MOST_SKIPPED_SHOWN = 10
# What a decision did to one value, or to some candidates. None is for whatever was proposed.
_WHAT_WAS_DONE = {
    None: "Approved {} as proposed.",
    Action.NEW: "Approved {} as new.",
    Action.SYNONYM: "Approved {} as a synonym of {}.",
    Action.ERROR: "Approved {} as an error for {}.",
    Action.PLACEHOLDER: "Marked {} as a placeholder.",
    Action.INVALID: "Marked {} as invalid.",
    Action.REJECT: "Rejected {}.",
    Action.EXCLUDE: "Excluded {}.",
}


@router.get("/review")
@needs(Permission.READ)
def list_waiting(library: LibraryToRead) -> models.WaitingCandidates:
    """Tell where candidates are waiting."""
    return models.WaitingCandidates(waiting=listing.waiting(library.session))


@router.get("/kbs/{kb}/candidates")
@needs(Permission.READ)
def list_candidates(
    kb: str, query: Annotated[models.CandidateQuery, Query()], library: LibraryToRead
) -> models.CandidateList:
    """List the candidates that are waiting for a decision."""
    page = listing.page_of_candidates(
        library.session,
        kb,
        query.as_filter(),
        order=query.sort,
        offset=query.offset,
        limit=query.limit,
    )
    shown = [candidate.as_json() for candidate in page.candidates]
    return models.CandidateList.model_validate({**page._asdict(), "candidates": shown})


@router.get("/kbs/{kb}/decisions")
@needs(Permission.READ)
def list_past_decisions(
    kb: str, library: LibraryToRead, offset: Offset = 0, limit: Limit = 100
) -> models.PastDecisions:
    """List the decisions, with who made each and when, and whether it was undone."""
    page = listing.page_of_log(library.session, kb, offset=offset, limit=limit)
    return models.PastDecisions.model_validate(page)


@router.post("/kbs/{kb}/decisions")
@needs(Permission.EDIT)
def decide(
    kb: str, body: models.Decisions, library: LibraryToEdit, caller: CurrentCaller
) -> models.Decided:
    """Make all of these decisions, or none."""
    with asking_about_the_target():
        result = queue.decide(library.session, kb, body.choices(), _manner(caller, body.new))
    if any(decision.action for decision in body.decisions) and result.done != 1:
        return _decided(caller, f"Decided {counted(result.done, 'candidate')}.", result)
    return _decided(caller, _in_words(library.session, kb, body.action, result), result)


@router.post("/kbs/{kb}/decisions/all")
@needs(Permission.EDIT)
def decide_all_shown(
    kb: str, body: models.DecisionOnFilter, library: LibraryToEdit, caller: CurrentCaller
) -> models.Decided:
    """Decide all that a filter shows, unless that has changed since it had this `fingerprint`.

    Without a fingerprint nothing is decided. The answer has the count, and a choice to go on.
    """
    try:
        with asking_about_the_target():
            result = queue.decide_shown(
                library.session,
                kb,
                body.filter.as_filter(),
                body.fingerprint,
                body.action,
                body.target,
                _manner(caller, body.new),
            )
    except queue.UnconfirmedError as shown:
        verb = {None: "Approve", Action.REJECT: "Reject"}.get(body.action, "Decide")
        go_on = Choice(f"{verb} all {shown.count:,}", {"fingerprint": shown.fingerprint})
        raise Question(shown.message, [go_on]) from None
    return _decided(caller, _in_words(library.session, kb, body.action, result), result)


@router.post("/kbs/{kb}/decisions/undo")
@needs(Permission.EDIT)
def undo(kb: str, body: models.Undoing, library: LibraryToEdit) -> models.DecisionsUndone:
    """Undo decisions, and put their candidates back in the queue."""
    undone = queue.undo(library.session, kb, *body.ids)
    if len(undone) == 1:
        message = f"Undid the decision on {quoted(undone[0].value)}."
    else:
        message = f"Undid {counted(len(undone), 'decision')}."
    return models.DecisionsUndone(message=message, undone=len(undone))


@router.get("/kbs/{kb}/review-sheet", response_class=FileResponse)
@needs(Permission.READ)
def download_review_sheet(
    kb: str, query: Annotated[models.SheetQuery, Query()], library: LibraryToRead
) -> Response:
    """Download the candidates that a filter shows, as a sheet for a colleague to fill in."""

    def write(path: Path) -> None:
        encoding = "utf-8-sig" if query.format == "csv" else None  # for Excel to show accents
        to = Destination(str(path), encoding=encoding)
        sheets.export(library.session, kb, to, query.as_filter())

    return download_as(f"{kb_names.parse(kb).name}-review", query.format, write)


@router.post("/kbs/{kb}/review-sheet", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def import_review_sheet(
    kb: str,
    options: Annotated[FileOptions, Query()],
    sent: Sent,
    library: LibraryToEdit,
    caller: CurrentCaller,
) -> models.Decided:
    """Make the decisions in a sheet that was filled in, or none if any row is bad."""
    with sent.as_source(options) as source:
        result = sheets.import_(library.session, kb, source)
    return _decided(caller, f"Decided {counted(result.done, 'candidate')} from the sheet.", result)


def _manner(caller: Caller, adds_targets: bool | None) -> Manner:
    return Manner(names_ids=not caller.is_browser, adds_targets=adds_targets)


def _in_words(session: Session, kb: str, action: Action | None, result: ReviewResult) -> str:
    """Say what the decisions that were just made did. A single one is named by its value."""
    last = listing.last_decision(session, kb) if result.done else None
    if last is None:
        return "Nothing was decided."
    target = quoted(last.target or "")
    if result.done == 1:
        return _WHAT_WAS_DONE[last.action].format(quoted(last.value), target)
    return _WHAT_WAS_DONE[action].format(counted(result.done, "candidate"), target)


def _decided(caller: Caller, message: str, result: ReviewResult) -> models.Decided:
    warnings: list[str] = [f"Added {quoted(new)} as a leading value." for new in result.new_targets]
    warnings += [Message("Skipped: ", reason) for reason in result.skipped[:_MOST_SKIPPED_SHOWN]]
    if len(result.skipped) > _MOST_SKIPPED_SHOWN:
        warnings.append(f"In all, {counted(len(result.skipped), 'candidate')} were skipped.")
    return models.Decided.saying(caller.wording, message, warnings, decided=result.done)
