"""The routes that import a list of values, which is the request's body, and preview that."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import Field

from dqs.errors import InputError, counted
from dqs.jobs.knowledge import values as value_jobs
from dqs.messages import worded
from dqs.tables.places import Source
from dqs.tables.reading import sheet_names
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Answer, Done, new_router
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead
from dqs.web.file_bodies import BODY_IS_A_FILE
from dqs.web.reading_options import ReadingOptions

router = new_router()

_DOMAIN = "/kbs/{kb}/domains/{domain:path}"
_FILE_ENDING = re.compile(r"(\.[A-Za-z]{1,8}){0,2}\Z")  # such as `.csv` or `.csv.gz`
_MOST_PROBLEMS = 20


class ListOptions(ReadingOptions):
    """How to read a list. `leading` and `synonyms` name columns; without them, all are read."""

    name: Annotated[str, Field(min_length=1, max_length=255)] = "the list"
    header: bool | None = None
    leading: str | None = None
    synonyms: list[str] = Field(default_factory=list)


class Imported(Done):
    """How many rows an import read, and how many values it added."""

    rows: int
    added: int


class ListPreview(Answer):
    """What an import would do. With any `problems`, of which the first are listed, it does nothing.

    `heading` is the list's header, if it has one and no columns were named.
    """

    sheets: list[str]
    heading: list[str] = Field(default_factory=list)
    first_rows: list[list[str]] = Field(default_factory=list)
    rows: int = 0
    added: int = 0
    problems: list[str]
    notes: list[str] = Field(default_factory=list)


async def _content_of(request: Request) -> bytes:
    return await request.body()


Content = Annotated[bytes, Depends(_content_of)]
Options = Annotated[ListOptions, Query()]


@router.post(f"{_DOMAIN}/import-values", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def import_values(
    kb: str,
    domain: str,
    options: Options,
    content: Content,
    library: LibraryToEdit,
    caller: CurrentCaller,
) -> Imported:
    """Add a group for each row of a file: a leading value, and then its synonyms."""
    with _as_source(content, options) as source:
        rows, added, notes = value_jobs.import_(
            library.session,
            kb,
            domain,
            source,
            leading=options.leading,
            synonyms=options.synonyms,
            header=options.header,
        )
    message = f"Read {counted(rows, 'row')} and added {counted(added, 'value')}."
    return Imported.saying(caller.wording, message, notes, rows=rows, added=added)


@router.post(f"{_DOMAIN}/preview-values", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_values(
    kb: str,
    domain: str,
    options: Options,
    content: Content,
    library: LibraryToRead,
    caller: CurrentCaller,
) -> ListPreview:
    """Tell what importing a file would do, and store nothing."""
    sheets: list[str] = []
    try:
        with _as_source(content, options) as source:
            sheets = sheet_names(source)
            preview = value_jobs.preview_import(
                library.session,
                kb,
                domain,
                source,
                leading=options.leading,
                synonyms=options.synonyms,
                header=options.header,
            )
    except InputError as error:  # the sheets are still of use, since another may be readable
        return ListPreview(sheets=sheets, problems=[worded(error.message, caller.wording)])
    problems = [worded(problem, caller.wording) for problem in preview.problems[:_MOST_PROBLEMS]]
    notes = [worded(note, caller.wording) for note in preview.notes]
    return ListPreview.model_validate(
        {**preview._asdict(), "sheets": sheets, "problems": problems, "notes": notes}
    )


@contextmanager
def _as_source(content: bytes, options: ListOptions) -> Iterator[Source]:
    """Keep a body as a file while it is read. Of its name, only the ending is used on disk."""
    ending = _FILE_ENDING.search(options.name)
    reading = options.model_dump(include=set(ReadingOptions.model_fields))
    with TemporaryDirectory(prefix="dqs-list-") as folder:
        path = Path(folder, f"list{ending[0] if ending else ''}")
        path.write_bytes(content)
        yield Source(str(path), label=options.name, **reading)
