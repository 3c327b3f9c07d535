"""The routes that learn from a cleansing result, of DQS or of dqs, which is the request's body."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Query

from dqs.errors import InputError, counted
from dqs.jobs.knowledge import learning
from dqs.messages import Message, worded
from dqs.tables.places import Source
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Answer, Done, new_router
from dqs.web.api.sent_files import MappedFileOptions, Preview, Sent
from dqs.web.dependencies import LibraryToEdit, LibraryToRead
from dqs.web.file_bodies import BODY_IS_A_FILE

router = new_router()

Options = Annotated[MappedFileOptions, Query()]


class DomainLesson(Answer):
    """How many values one domain gained, and how many were queued for review or skipped."""

    domain: str
    added: int
    queued: int
    skipped: int


class Learnt(Done):
    """What each domain was taught."""

    domains: list[DomainLesson]


@router.post("/kbs/{kb}/learn", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT, upload=True)
def learn(kb: str, options: Options, sent: Sent, library: LibraryToEdit) -> Learnt:
    """Add what a result shows for certain, and queue its guesses.

    Each `X_Source` teaches the domain `X`. With `map`, only the columns named so are read.
    """
    with sent.as_source(options) as source:
        results = learning.learn(library.session, kb, source, map=_mapping(options))
    added, queued = _totals(results)
    message = f"Added {counted(added, 'value')} to the draft, and queued {queued:,} for review."
    domains = [DomainLesson.model_validate(result) for result in results]
    return Learnt.saying(sent.wording, message, _conflicts(results), domains=domains)


@router.post("/kbs/{kb}/preview-learning", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT, upload=True)
def preview_learning(kb: str, options: Options, sent: Sent, library: LibraryToRead) -> Preview:
    """Tell what learning would do. Each of `first_rows` is a domain with its three counts."""

    def preview(source: Source) -> Preview:
        results = learning.preview(library.session, kb, source, map=_mapping(options))
        added, queued = _totals(results)
        return Preview(
            summary=f"This would add {counted(added, 'value')}, and queue {queued:,} for review.",
            first_rows=[
                [result.domain, f"{result.added:,}", f"{result.queued:,}", f"{result.skipped:,}"]
                for result in results
            ],
            added=added,
            notes=[worded(note, sent.wording) for note in _conflicts(results)],
        )

    return sent.preview(options, preview, learning.cleansed_columns)


def _mapping(options: MappedFileOptions) -> dict[str, str]:
    """Refuse to leave out every column, which the job would take to mean all of them."""
    mapping = options.mapping()
    if options.map and not mapping:
        raise InputError("Choose the domain of at least one column.")
    return mapping


def _totals(results: Sequence[learning.LearningResult]) -> tuple[int, int]:
    return sum(result.added for result in results), sum(result.queued for result in results)


def _conflicts(results: Sequence[learning.LearningResult]) -> list[str]:
    return [
        Message(f"Not added to {result.domain}: ", conflict)
        for result in results
        for conflict in result.conflicts
    ]
