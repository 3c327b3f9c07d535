"""Rendering a template as a page, with what every page needs."""

from datetime import datetime
from typing import Annotated
from urllib.parse import quote

from fastapi import Query, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, PackageLoader

from dqs.messages import Message, worded
from dqs.reports.cleansing import TEMPLATES, environment
from dqs.web.guard import caller_of
from dqs.web.wording import PAGES

PAGE_SIZE = 50
PageNumber = Annotated[int, Query(ge=1, le=10**6)]


def offset_of(page: int) -> int:
    """Give the number of items that come before a page. Pages count from 1."""
    return (page - 1) * PAGE_SIZE


def render(request: Request, template: str, status: int = 200, /, **variables: object) -> Response:
    """Answer with a page. Any message that the template prints is put in the pages' words."""
    caller = caller_of(request)
    page = templates.get_template(template).render(
        variables,
        csrf_token=caller.csrf_token,
        may_edit=caller.role == "edit",
        page_size=PAGE_SIZE,
        path=request.url.path,
    )
    return HTMLResponse(page.encode(errors="replace"), status)


def _in_page_words(value: object) -> object:
    return worded(value, PAGES) if isinstance(value, Message) else value


def _path_segment(name: str) -> str:
    return quote(name, safe="")


def _local_time(moment: datetime) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M")


templates = environment(ChoiceLoader([PackageLoader("dqs.web"), TEMPLATES]))
templates.finalize = _in_page_words
templates.filters |= {"path_segment": _path_segment, "local_time": _local_time}
