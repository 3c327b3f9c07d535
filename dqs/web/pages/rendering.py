"""Rendering a template as a page, with what every page needs."""

from functools import partial
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, PackageLoader

from dqs.jobs import kb_names
from dqs.jobs.knowledge.outlines import means_draft
from dqs.jobs.review import listing
from dqs.messages import Message, worded
from dqs.reports.jinja_setup import TEMPLATES, environment
from dqs.web import reading_options
from dqs.web.access import Permission, caller_of
from dqs.web.pages.filters import FILTERS
from dqs.web.wording import PAGES


def render(request: Request, template: str, status: int = 200, /, **variables: object) -> Response:
    """Answer with a page. Any message that the template prints is put in the pages' words."""
    caller = caller_of(request)
    query = dict(request.query_params)
    page = templates.get_template(template).render(
        variables,
        caller=caller,
        may_edit=caller.may(Permission.EDIT),
        path=request.url.path,
        query=query,
        seen=getattr(request.state, "seen", None),
        link=partial(_link, query),
        count_waiting=partial(_count_waiting, request, status),
    )
    return HTMLResponse(page.encode(errors="replace"), status)


def _count_waiting(request: Request, status: int) -> int:
    """Count the candidates of all queues, for the menu. An error page does without the store."""
    if status != HTTPStatus.OK:
        return 0
    by_base = listing.waiting(request.app.state.library.session)
    return sum(sum(by_domain.values()) for by_domain in by_base.values())


def _link(query: dict[str, str], /, **changes: object) -> str:
    """Link to the same page with some parameters changed, or dropped if they are None or empty.

    The link leads to the first page of the list, unless `page` is one of the changes.
    """
    parameters = {**query, "page": None, **changes}
    return "?" + urlencode(
        {name: text for name, text in parameters.items() if text not in (None, "")}
    )


def _names_a_version(kb: str) -> bool:
    return not (means_draft(kb) or kb_names.is_reference(kb))


def _in_page_words(value: object) -> object:
    return worded(value, PAGES) if isinstance(value, Message) else value


templates = environment(ChoiceLoader([PackageLoader("dqs.web"), TEMPLATES]))
templates.finalize = _in_page_words
templates.filters |= FILTERS
templates.globals["READING_CHOICES"] = reading_options.CHOICES
templates.tests |= {"draft": means_draft, "published": _names_a_version}
