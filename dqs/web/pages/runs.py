"""The page that lists the runs, and charts the quality of the cleansed data over time."""

from fastapi import APIRouter, Request, Response

from dqs.cleansing.verdict import Status
from dqs.jobs import kb_names
from dqs.jobs.runs import listing
from dqs.store.runs import Run
from dqs.web.access import Permission, needs
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.rendering import render

router = APIRouter()

_MOST_RUNS = 200


@router.get("/runs")
@needs(Permission.READ)
def runs_page(request: Request, library: LibraryToRead, kb: str = "") -> Response:
    """Show the latest runs: all of them, or those that used the knowledge base `kb`."""
    latest = listing.list_runs(library.session, limit=_MOST_RUNS)
    runs = [run for run in latest if not kb or _kb_name(run) == kb]
    return render(
        request,
        "runs.html",
        runs=runs,
        quality=_quality_by_run(runs),
        kb_names=sorted({_kb_name(run) for run in latest if run.kb}),
        chosen_kb=kb,
    )


def _kb_name(run: Run) -> str:
    name, _ = kb_names.parse(run.kb or "")
    return name


def _quality_by_run(runs: list[Run]) -> dict[int, float]:
    """Give each cleansing's share of Correct and Corrected records, oldest first."""
    quality = {}
    for run in reversed(runs):
        if run.job != "cleanse":
            continue
        counts = run.counts.get("records", {})
        if total := sum(counts.values()):
            quality[run.id] = (counts[Status.CORRECT] + counts[Status.CORRECTED]) / total
    return quality
