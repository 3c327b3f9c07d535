"""What a route or a page can ask FastAPI for, by the type of a parameter."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Request

from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.web.access import Caller, caller_of
from dqs.web.seen import SeenHeader, seen_by_sender


def library_of(request: Request) -> Library:
    """Give the service's library, with a session whose actor is the caller."""
    library: Library = request.app.state.library
    return library.for_actor(caller_of(request).name)


def _library_for_editing(request: Request, seen: SeenHeader = None) -> Iterator[Library]:
    """Give the library, knowing what the caller saw. Make the next request see the edit."""
    library = library_of(request)
    library.session.seen = seen_by_sender(request, seen)
    try:
        yield library
    finally:
        library.forget_names()


def _queue_of(request: Request) -> WorkQueue:
    queue: WorkQueue = request.app.state.work_queue
    return queue


CurrentCaller = Annotated[Caller, Depends(caller_of)]
LibraryToRead = Annotated[Library, Depends(library_of)]
LibraryToEdit = Annotated[Library, Depends(_library_for_editing, scope="function")]
ProjectQueue = Annotated[WorkQueue, Depends(_queue_of)]
