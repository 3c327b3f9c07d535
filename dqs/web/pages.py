"""The pages. They only read; their forms send edits to the API."""

from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, PackageLoader

from dqs.cleansing.verdict import Status
from dqs.errors import InputError
from dqs.jobs import kb_names
from dqs.jobs.cleanse.explaining import explain_with
from dqs.jobs.cleanse.suggest_map import SuggestedMap, suggest_map
from dqs.jobs.knowledge import bases, browsing
from dqs.jobs.knowledge.library import LoadedVersion
from dqs.jobs.review.listing import last_decision, page_of_candidates
from dqs.jobs.runs import listing
from dqs.reports.cleansing import TEMPLATES, environment
from dqs.tables.places import Source
from dqs.tables.reading import sheet_names
from dqs.web import reading_options
from dqs.web.api_uploads import AllUploads
from dqs.web.routing import Reading
from dqs.web.wording import for_service

router = APIRouter()

PAGE_SIZE = 50
PageNumber = Annotated[int, Query(ge=1, le=10**6)]

_templates = environment(ChoiceLoader([PackageLoader("dqs.web"), TEMPLATES]))
_templates.filters["segment"] = lambda name: quote(name, safe="")
_templates.filters["when"] = lambda moment: moment.astimezone().strftime("%Y-%m-%d %H:%M")
_templates.filters["option_hints"] = reading_options.option_hints
_templates.filters["form_fields"] = reading_options.form_fields
_templates.globals.update(
    ENCODINGS=reading_options.ENCODINGS, DELIMITERS=reading_options.DELIMITERS
)


class _UploadQuery(reading_options.ReadingOptions):
    kb: str = ""


def render(request: Request, template: str, status: int = 200, /, **figures: Any) -> Response:
    state = request.scope["state"]
    around = {"csrf": state.get("csrf", ""), "may_edit": state["role"] == "edit", "size": PAGE_SIZE}
    page = _templates.get_template(template).render(around | figures, path=request.url.path)
    return HTMLResponse(page.encode(errors="replace"), status)


@router.get("/style.css")
def style() -> Response:
    return Response(_templates.get_template("app.css").render(), media_type="text/css")


@router.get("/")
def home(request: Request, library: Reading) -> Response:
    kbs = [browsing.overview(library, entry.name) for entry in bases.list_bases(library.session)]
    return render(request, "home.html", kbs=kbs)


@router.get("/kbs/{kb}")
def knowledge_base(request: Request, kb: str, library: Reading) -> Response:
    return render(request, "kb.html", kb=browsing.overview(library, kb), spec=kb)


@router.get("/kbs/{kb}/changes")
def changes(request: Request, kb: str, library: Reading, page: PageNumber = 1) -> Response:
    found = browsing.changes(library, kb)
    shown = found[(page - 1) * PAGE_SIZE :][:PAGE_SIZE]
    overview = browsing.overview(library, kb_names.parse(kb)[0])
    return render(request, "changes.html", kb=overview, changes=shown, total=len(found), page=page)


@router.get("/kbs/{kb}/review")
def review(request: Request, kb: str, library: Reading, page: PageNumber = 1) -> Response:
    offset = (page - 1) * PAGE_SIZE
    total, shown = page_of_candidates(library.session, kb, offset=offset, limit=PAGE_SIZE)
    last = last_decision(library.session, kb)
    figures = {"candidates": shown, "total": total, "page": page, "last": last}
    return render(request, "review.html", name=kb_names.parse(kb)[0], **figures)


@router.get("/kbs/{kb}/domains/{domain:path}")
def domain_page(
    request: Request,
    kb: str,
    domain: str,
    library: Reading,
    search: str = "",
    page: PageNumber = 1,
    value: str = "",
) -> Response:
    found = browsing.values(library, kb, domain, search, (page - 1) * PAGE_SIZE, PAGE_SIZE)
    tried = explain_with(browsing.state_of(library, kb).judges, domain, [value]) if value else []
    return render(
        request,
        "domain.html",
        spec=kb,
        domain=browsing.about_domain(library, kb, domain),
        editable=not (kb_names.is_reference(kb) or isinstance(kb_names.parse(kb)[1], int)),
        found=found,
        search=search,
        page=page,
        value=value,
        tried=[explanation.reworded(for_service) for explanation in tried],
    )


@router.get("/cleanse")
def upload_page(request: Request, library: Reading, kb: str = "") -> Response:
    entries = bases.list_bases(library.session)
    names = [entry.name for entry in entries if entry.version or kb_names.is_reference(entry.name)]
    most = request.app.state.upload_megabytes
    return render(request, "upload.html", names=names, chosen=kb or names[-1], most=most)


@router.get("/uploads/{id}")
def upload(
    request: Request,
    id: str,
    uploads: AllUploads,
    library: Reading,
    query: Annotated[_UploadQuery, Query()],
) -> Response:
    """The columns to map if a knowledge base is named, or else the progress or the result."""
    found = uploads.get(id)
    if query.kb or found.request is None:
        kb = query.kb or "reference"
        columns = _columns(query.applied_to(found.source), library.get(kb))
        return render(request, "map.html", upload=found, kb=kb, **columns)
    options = reading_options.form_fields(found.request.needed_source())
    again = f"?{urlencode({'kb': found.request.kb, **options})}"
    if found.job and found.state == "done":
        return render(request, "result.html", upload=found, result=found.job.result(), again=again)
    return render(request, "progress.html", upload=found, again=again)


def _columns(source: Source, loaded: LoadedVersion) -> dict[str, Any]:
    """A table that cannot be read still gets the page, where it can be read in another way."""
    sheets, suggested, fault = list[str](), SuggestedMap([], []), None
    try:
        sheets = sheet_names(source)
        source = replace(source, sheet=source.sheet or next(iter(sheets), None))
        suggested = suggest_map(source, loaded.judges)
    except InputError as error:
        fault = error.message
    kb = loaded.kb
    return {
        "label": kb.label,
        "domains": sorted([*(d.name for d in kb.domains), *(c.name for c in kb.composites)]),
        "members": sorted({member for composite in kb.composites for member in composite.members}),
        "source": source,
        "sheets": sheets,
        "columns": suggested.suggestions,
        "notes": suggested.notes,
        "fault": fault,
    }


@router.get("/runs")
def runs(request: Request, library: Reading, kb: str = "") -> Response:
    found = listing.list_runs(library.session, limit=200)
    names = {run.id: kb_names.parse(run.kb or "")[0] for run in found}
    chosen = [run for run in found if kb in ("", names[run.id])]
    quality = {}
    for run in reversed(chosen):
        if total := sum(
            (counts := run.counts.get("records", {}) if run.job == "cleanse" else {}).values()
        ):
            quality[run.id] = (counts[Status.CORRECT] + counts[Status.CORRECTED]) / total
    kbs = sorted(set(names.values()) - {""})
    return render(request, "runs.html", runs=chosen, quality=quality, kbs=kbs, chosen=kb)
