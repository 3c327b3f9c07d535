"""The page of a project's result, which shows it as distinct values, as records or as decisions."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import ConfigDict, Field

from dqs.cleansing.verdict import Status
from dqs.jobs import kb_names
from dqs.jobs.projects.result import browsing, deciding
from dqs.jobs.projects.result.browsing import Overview, Sort
from dqs.jobs.projects.result.contradictions import checked_result
from dqs.jobs.projects.result.filters import Filter
from dqs.web.access import Permission, needs
from dqs.web.api.projects.result_models import ResultFilter
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.paging import PAGE_SIZE, Paging
from dqs.web.pages.projects.frame import render_project
from dqs.web.project_access import ReachedProject

router = APIRouter()


class _View(ResultFilter):
    """What the page shows. `sort` is an order or a column's position, reversed by a `-`."""

    model_config = ConfigDict(extra="ignore")

    view: Literal["values", "records", "decisions"] = "values"
    sort: Annotated[str, Field(pattern=r"^-?(certainty|source|count|row|[0-9]{1,5})$")] = (
        "certainty"
    )
    page: Annotated[int, Field(ge=1, le=10**7)] = 1

    def paging(self) -> browsing.Paging:
        name = self.sort.removeprefix("-")
        sort, by = (Sort.SOURCE, int(name)) if name.isdigit() else (Sort(name), None)
        offset = (self.page - 1) * PAGE_SIZE
        return browsing.Paging(sort, by, self.sort.startswith("-"), offset, PAGE_SIZE)


@router.get("/projects/{project_id}/result")
@needs(Permission.PROJECTS)
def result_page(
    request: Request,
    project: ReachedProject,
    library: LibraryToRead,
    asked: Annotated[_View, Query()],
) -> Response:
    """Show a page of the result. A project that has none yet shows how to get one."""
    if "cleanse" not in project.latest:
        return render_project(request, "result/none.html", project)
    if "cleanse" not in project.finished:
        return RedirectResponse(f"/projects/{project.id}/progress/cleanse", 303)
    result = checked_result(library, project)
    overview = browsing.overview(result)
    columns = {column.name: column for column in overview.columns}
    if asked.column is not None and asked.column not in columns:  # it was cleansed again
        return RedirectResponse(request.url.path, 303)
    if asked.column is None and (asked.view == "values" or len(columns) == 1):
        asked.column = browsing.least_certain_column(result)
    wanted = asked.filter()

    items: object
    if asked.view == "decisions":
        paging = Paging.nearest(asked.page, len(result.standing))
        items, revision = deciding.history(result, paging.offset, paging.size), overview.revision
    else:
        list_page = browsing.values if asked.view == "values" else browsing.records
        page = list_page(result, wanted, asked.paging())
        items, revision = page.items, page.revision
        paging = Paging.nearest(asked.page, page.total)
    return render_project(
        request,
        f"result/{asked.view}.html",
        project,
        overview=overview,
        work=project.finished["cleanse"],
        column=columns.get(wanted.column or ""),
        counts=_status_counts(overview, asked),
        shown={name: part for name, part in asdict(wanted).items() if part not in (None, "")},
        is_filtered=wanted != Filter(wanted.column),
        view=asked.view,
        sort=asked.sort,
        items=items,
        paging=paging,
        revision=revision,
        has_same_choices=project.finished["cleanse"].options == project.choices.to_data(),
        has_draft=not kb_names.is_reference(overview.kb),
    )


def _status_counts(overview: Overview, asked: _View) -> dict[Status, int]:
    """Choose the counts that act as filters: those of whatever the page lists."""
    for column in overview.columns:
        if column.name == asked.column:
            return column.values if asked.view == "values" else column.cells
    return overview.records
