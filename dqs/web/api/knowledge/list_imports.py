"""The routes that import a list, which is the request's body, and that preview such an import."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Query
from pydantic import Field

from dqs.errors import counted
from dqs.jobs.knowledge import combinations, exclusions, importing, relations, values
from dqs.jobs.knowledge.importing import ImportPreview, ImportResult
from dqs.tables.places import Source
from dqs.web.access import Permission, needs
from dqs.web.api.answers import COMPOSITE, DOMAIN, Done, new_router
from dqs.web.api.sent_files import (
    ColumnLister,
    FileOptions,
    MappedFileOptions,
    Preview,
    Sent,
    SentFile,
)
from dqs.web.dependencies import LibraryToEdit, LibraryToRead
from dqs.web.file_bodies import BODY_IS_A_FILE

router = new_router()


class ListOptions(FileOptions):
    """How to read a list. `leading` and `synonyms` name columns; without them, all are read."""

    header: bool | None = None
    leading: str | None = None
    synonyms: list[str] = Field(default_factory=list)


class RelationListOptions(FileOptions):
    """How to read a list. `term` and `replacement` name columns, or else it is the first two."""

    header: bool | None = None
    term: str | None = None
    replacement: str | None = None
    suffix: bool = False


class CombinationListOptions(MappedFileOptions):
    """Each member is read from the column of its name, unless a `map` is `COLUMN=MEMBER`.

    `replace` drops the combinations that were known before.
    """

    replace: bool = False


class ExclusionListOptions(FileOptions):
    """How to read a list. `column` names that of the terms, or else it is the first."""

    header: bool | None = None
    column: str | None = None


class Imported(Done):
    """How many rows an import read, and how many entries it added."""

    rows: int
    added: int


_ValueOptions = Annotated[ListOptions, Query()]
_RelationOptions = Annotated[RelationListOptions, Query()]
_CombinationOptions = Annotated[CombinationListOptions, Query()]
_ExclusionOptions = Annotated[ExclusionListOptions, Query()]


@router.post(f"{DOMAIN}/import-values", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def import_values(
    kb: str, domain: str, options: _ValueOptions, sent: Sent, library: LibraryToEdit
) -> Imported:
    """Add a group for each row of a file: a leading value, and then its synonyms."""
    job = partial(values.import_, library.session, kb, domain)
    return _import(sent, options, job, "value")


@router.post(f"{DOMAIN}/preview-values", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_values(
    kb: str, domain: str, options: _ValueOptions, sent: Sent, library: LibraryToRead
) -> Preview:
    """Tell what importing a file would do, and store nothing."""
    job = partial(values.preview_import, library.session, kb, domain)
    return _preview(sent, options, job, "value")


@router.post(f"{DOMAIN}/import-relations", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def import_relations(
    kb: str, domain: str, options: _RelationOptions, sent: Sent, library: LibraryToEdit
) -> Imported:
    """Add a relation for each row of a file."""
    job = partial(relations.import_, library.session, kb, domain)
    return _import(sent, options, job, "relation")


@router.post(f"{DOMAIN}/preview-relations", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_relations(
    kb: str, domain: str, options: _RelationOptions, sent: Sent, library: LibraryToRead
) -> Preview:
    """Tell what importing a file would do, and store nothing."""
    job = partial(relations.preview_import, library.session, kb, domain)
    return _preview(sent, options, job, "relation")


@router.post(f"{COMPOSITE}/import-combinations", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def import_combinations(
    kb: str, composite: str, options: _CombinationOptions, sent: Sent, library: LibraryToEdit
) -> Imported:
    """Add a known combination for each row of a file."""
    job = partial(combinations.import_, library.session, kb, composite)
    return _import(sent, options, job, "combination")


@router.post(f"{COMPOSITE}/preview-combinations", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_combinations(
    kb: str, composite: str, options: _CombinationOptions, sent: Sent, library: LibraryToRead
) -> Preview:
    """Tell what importing a file would do, and store nothing."""
    job = partial(combinations.preview_import, library.session, kb, composite)
    return _preview(sent, options, job, "combination", importing.column_names)


@router.post("/kbs/{kb}/import-exclusions", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def import_exclusions(
    kb: str, options: _ExclusionOptions, sent: Sent, library: LibraryToEdit
) -> Imported:
    """Exclude the terms of a file."""
    job = partial(exclusions.import_, library.session, kb)
    return _import(sent, options, job, "exclusion")


@router.post("/kbs/{kb}/preview-exclusions", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_exclusions(
    kb: str, options: _ExclusionOptions, sent: Sent, library: LibraryToRead
) -> Preview:
    """Tell what importing a file would do, and store nothing."""
    job = partial(exclusions.preview_import, library.session, kb)
    return _preview(sent, options, job, "exclusion")


def _import(
    sent: SentFile, options: FileOptions, job: Callable[..., ImportResult], noun: str
) -> Imported:
    """Give the file to a job, and say what it did. `noun` is what the job adds."""
    with sent.as_source(options) as source:
        rows, added, notes = job(source, **options.for_job())
    message = f"Read {counted(rows, 'row')} and added {counted(added, noun)}."
    return Imported.saying(sent.wording, message, notes, rows=rows, added=added)


def _preview(
    sent: SentFile,
    options: FileOptions,
    job: Callable[..., ImportPreview],
    noun: str,
    columns: ColumnLister | None = None,
) -> Preview:
    """Give the file to a job that stores nothing, and say what an import would do."""

    def preview(source: Source) -> Preview:
        return Preview.of(job(source, **options.for_job()), noun, sent.wording)

    return sent.preview(options, preview, columns)
