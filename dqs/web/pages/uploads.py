"""The pages that cleanse a file: upload it, map its columns, wait, and see the result."""

from dataclasses import replace
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from dqs.errors import InputError
from dqs.jobs import kb_names
from dqs.jobs.cleanse.suggest_map import SuggestedMap, suggest_map
from dqs.jobs.knowledge import bases
from dqs.jobs.knowledge.library import Library
from dqs.tables.formats import FORMATS
from dqs.tables.reading import sheet_names
from dqs.web import reading_options
from dqs.web.access import Permission, needs
from dqs.web.dependencies import AllUploads, LibraryToRead
from dqs.web.pages.rendering import render
from dqs.web.uploads import Upload
from dqs.web.wording import names_a_field

router = APIRouter()


class _MappingQuery(reading_options.ReadingOptions):
    """How to read an upload, and the knowledge base whose domains its columns are mapped to."""

    kb: str = ""


@router.get("/cleanse")
@needs(Permission.PROJECTS)
def new_upload_page(request: Request, library: LibraryToRead, kb: str = "") -> Response:
    """Show the form that uploads a file, with the knowledge bases that can cleanse it."""
    entries = bases.list_bases(library.session)
    usable = [entry.name for entry in entries if entry.version or kb_names.is_reference(entry.name)]
    return render(
        request,
        "upload.html",
        kb_names=usable,
        chosen_kb=kb or usable[-1],
        format_names=[file_format.name for file_format in FORMATS],
        most_megabytes=request.app.state.upload_megabytes,
    )


@router.get("/uploads/{id}")
@needs(Permission.CLEANSE)
def upload_page(
    request: Request,
    id: str,
    uploads: AllUploads,
    library: LibraryToRead,
    query: Annotated[_MappingQuery, Query()],
) -> Response:
    """Show the columns to map if a knowledge base is named, or else the progress or the result."""
    upload = uploads.get(id)
    if query.kb or upload.job is None:
        return _mapping_page(request, upload, library, query)
    options = reading_options.form_fields(upload.job.needed_source())
    mapping_link = f"?{urlencode({'kb': upload.job.kb, **options})}"
    summary = upload.summary
    if summary is None:
        return render(request, "progress.html", upload=upload, mapping_link=mapping_link)
    return render(
        request,
        "result.html",
        upload=upload,
        result=summary,
        notes_name_a_field=any(map(names_a_field, summary.notes)),
        mapping_link=mapping_link,
    )


def _mapping_page(
    request: Request, upload: Upload, library: Library, query: _MappingQuery
) -> Response:
    """Show each column with its suggested domain.

    A file that cannot be read still gets the page, so that the steward can try other options.
    """
    kb_name = query.kb or "reference"
    version = library.get(kb_name)
    source = query.applied_to(upload.source)
    sheets: list[str] = []
    suggested = SuggestedMap([], [])
    fault = None
    try:
        sheets = sheet_names(source)
        source = replace(source, sheet=source.sheet or next(iter(sheets), None))
        suggested = suggest_map(source, version.judges)
    except InputError as error:
        fault = error.message
    composites = version.kb.composites
    domain_names = [domain.name for domain in version.kb.domains]
    domain_names += [composite.name for composite in composites]
    return render(
        request,
        "map.html",
        upload=upload,
        kb=kb_name,
        kb_label=version.kb.label,
        domain_names=sorted(domain_names),
        member_names=sorted({member for composite in composites for member in composite.members}),
        source=source,
        reading_fields=reading_options.form_fields(source),
        reading_choices=reading_options.CHOICES,
        sheets=sheets,
        suggestions=suggested.suggestions,
        notes=suggested.notes,
        fault=fault,
    )
