"""The routes of a project's result: looking through it, deciding on it, and downloading it."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Query, Response
from fastapi.responses import JSONResponse

from dqs.errors import counted, some_quoted
from dqs.jobs.projects.result import browsing, deciding, downloading, teaching
from dqs.jobs.projects.result.contradictions import ContradictionError, checked_result
from dqs.jobs.projects.result.filters import Filter
from dqs.jobs.projects.result.opened import Result
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Limit, Offset, Undo, new_router
from dqs.web.api.projects import result_models as models
from dqs.web.api.projects.downloads import FILE_OR_LATER, download
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead
from dqs.web.project_access import ReachedProject
from dqs.web.questions import Choice, Question

router = new_router()

_RESULT = "/projects/{project_id}/result"
_MOST_NAMED = 8


def _result_of(project: ReachedProject, library: LibraryToRead) -> Result:
    return checked_result(library, project)


ReachedResult = Annotated[Result, Depends(_result_of)]
Listing = Annotated[models.ResultListing, Query()]


@router.get(_RESULT)
@needs(Permission.PROJECTS)
def show_result(result: ReachedResult) -> models.ResultOverview:
    """Count the statuses of the records and of each column, as the decisions have left them."""
    return models.ResultOverview.model_validate(browsing.overview(result))


@router.get(f"{_RESULT}/values")
@needs(Permission.PROJECTS)
def list_result_values(result: ReachedResult, query: Listing) -> models.ResultValues:
    """List the distinct values of one column, by default with the least certain change first."""
    page = browsing.values(result, query.filter(), query.paging())
    return models.ResultValues.model_validate(page)


@router.get(f"{_RESULT}/records")
@needs(Permission.PROJECTS)
def list_result_records(result: ReachedResult, query: Listing) -> models.ResultRecords:
    """List records, by default with the least certain change first."""
    page = browsing.records(result, query.filter(), query.paging())
    return models.ResultRecords.model_validate(page)


@router.get(f"{_RESULT}/decisions")
@needs(Permission.PROJECTS)
def list_result_decisions(
    result: ReachedResult, offset: Offset = 0, limit: Limit = 50
) -> list[models.ResultDecision]:
    """List the decisions that stand, the newest first."""
    decisions = deciding.history(result, offset, limit)
    return [models.ResultDecision.model_validate(decision) for decision in decisions]


@router.post(f"{_RESULT}/decisions")
@needs(Permission.PROJECTS)
def decide_on_result(
    project: ReachedProject,
    result: ReachedResult,
    body: models.DecidingOnResult,
    library: LibraryToRead,
    caller: CurrentCaller,
) -> models.DecidedOnResult:
    """Make a decision that holds for this project. It is refused if a cell has changed unseen."""
    try:
        decision, warnings = deciding.decide(
            library, result, body.selection(), body.action, body.text, overrule=body.overrule
        )
    except ContradictionError as error:
        raise Question(error.message, [Choice("Decide anyway", {"overrule": True})]) from None
    undo = Undo(path=f"/projects/{project.id}/result/undo", body={"id": decision.id})
    return models.DecidedOnResult.saying(
        caller.wording, decision.description, warnings, undo=undo, decision=decision
    )


@router.post(f"{_RESULT}/undo")
@needs(Permission.PROJECTS)
def undo_on_result(
    result: ReachedResult,
    library: LibraryToRead,
    caller: CurrentCaller,
    body: models.UndoingOnResult | None = None,
) -> models.DecidedOnResult:
    """Undo a decision, by default the caller's own last one."""
    decision, warnings = deciding.undo(library, result, body.id if body else None)
    message = f"Undone: {decision.description}"
    return models.DecidedOnResult.saying(caller.wording, message, warnings, decision=decision)


@router.post(
    f"{_RESULT}/teach",
    response_model=models.TaughtFromResult,
    responses={409: {"model": models.ConsentNeeded}},
)
@needs(Permission.EDIT)
def teach_from_result(
    project: ReachedProject,
    result: ReachedResult,
    body: models.TeachingFromResult,
    library: LibraryToEdit,
    caller: CurrentCaller,
) -> models.TaughtFromResult | Response:
    """Teach decisions to the draft. It asks before it makes a new leading value."""
    origin = f"project {project.name}"
    taught = teaching.teach(
        library.session, result, body.selection(), origin, add_values=body.add_values
    )
    if taught.needs_consent:
        return JSONResponse(_question(taught).model_dump(), 409)
    message = f"Taught {counted(taught.taught, 'value')} to the draft of {taught.kb}."
    if not project.choices.kb.endswith("@draft"):
        message += " Publish it to have later cleanses use that."
    warnings = taught.skipped[:_MOST_NAMED]
    if unnamed := len(taught.skipped) - len(warnings):
        warnings.append(f"{counted(unnamed, 'other value')} could not be taught either.")
    undo = None
    if edits := library.session.seen.added:
        undo = Undo(path=f"/kbs/{quote(taught.kb, safe='')}/undo", body={"id": edits[-1]})
    return models.TaughtFromResult.saying(
        caller.wording,
        message if taught.taught else "Nothing was taught.",
        warnings,
        undo=undo,
        taught=taught.taught,
        new_values=taught.new_values,
    )


@router.get(f"{_RESULT}/download", **FILE_OR_LATER)
@needs(Permission.PROJECTS)
def download_result(
    project: ReachedProject,
    result: ReachedResult,
    query: Annotated[models.ResultDownload, Query()],
    caller: CurrentCaller,
) -> Response:
    """Download the records that a filter shows, with the decisions in them."""
    wanted = query.filter()
    kind = "cleansed" if query.data_only else "result"

    def write(path: Path) -> None:
        downloading.write(
            result,
            path,
            wanted,
            data_only=query.data_only,
            bom=query.bom,
            semicolons=query.semicolons,
            wording=caller.wording,
        )

    return download(
        project, caller, kind if wanted == Filter() else f"{kind}-filtered", query, write
    )


def _question(taught: teaching.Teaching) -> models.ConsentNeeded:
    count = counted(len(taught.new_values), "new leading value")
    question = f"This adds {count} to {taught.kb}: {some_quoted(taught.new_values, _MOST_NAMED)}."
    return models.ConsentNeeded(
        error=" ".join([question, *taught.doubts[:_MOST_NAMED]]),
        problems=[],
        choices=(models.Consent(label="Add and teach", body={"add_values": True}),),
    )
