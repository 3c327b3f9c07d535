"""The pages' style sheet. It is a template, so that it can include the style of the reports."""

from fastapi import APIRouter, Response

from dqs.web.access import public
from dqs.web.pages.rendering import templates

router = APIRouter()


@router.get("/style.css")
@public
def style_sheet() -> Response:
    """Serve the style sheet."""
    return Response(templates.get_template("app.css").render(), media_type="text/css")
