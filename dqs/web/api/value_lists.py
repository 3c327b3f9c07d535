"""The routes that import a list of values, which is the request's body, and preview that."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import Field

from dqs.jobs.knowledge import values as value_jobs
from dqs.tables.places import Source
from dqs.web.access import Permission, needs
from dqs.web.api.answers import (
    DOMAIN,
    new_router,
)
from dqs.web.api.sent_files import (
    Content,
    FileOptions,
    Imported,
    Preview,
    as_source,
    previewed,
)
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead
from dqs.web.file_bodies import BODY_IS_A_FILE

router = new_router()


class ListOptions(FileOptions):
    """How to read a list. `leading` and `synonyms` name columns; without them, all are read."""

    header: bool | None = None
    leading: str | None = None
    synonyms: list[str] = Field(default_factory=list)

    def for_job(self) -> dict[str, Any]:
        """Return the options that the job takes beside its source."""
        return self.model_dump(include={"header", "leading", "synonyms"})


Options = Annotated[ListOptions, Query()]


@router.post(f"{DOMAIN}/import-values", openapi_extra=BODY_IS_A_FILE)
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
    with as_source(content, options) as source:
        result = value_jobs.import_(library.session, kb, domain, source, **options.for_job())
    return Imported.of(result, "value", caller.wording)


@router.post(f"{DOMAIN}/preview-values", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_values(
    kb: str,
    domain: str,
    options: Options,
    content: Content,
    library: LibraryToRead,
    caller: CurrentCaller,
) -> Preview:
    """Tell what importing a file would do, and store nothing."""

    def preview(source: Source) -> Preview:
        found = value_jobs.preview_import(library.session, kb, domain, source, **options.for_job())
        return Preview.of(found, "value", caller.wording)

    return previewed(content, options, caller.wording, preview)
