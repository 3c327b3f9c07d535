"""Keeping the last few results and matches open between requests."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from dqs.errors import StorageError
from dqs.jobs.projects.records import Project, Work

_MOST_OPEN = 12
_Opened = TypeVar("_Opened")

# By a project's folder and a kind of work: the folder of that work, and what was opened from it.
_open: dict[tuple[Path, str], tuple[Path, Any]] = {}
_lock = threading.Lock()


def opened(project: Project, work: Work, open_anew: Callable[[], _Opened]) -> _Opened:
    """Open what a piece of work has left in its folder, unless that is still open."""
    place = project.folder, work.kind
    with _lock:
        folder, content = _open.pop(place, (None, None))
        if folder != work.folder:
            content = open_anew()
        for other_place, (other_folder, _) in list(_open.items()):
            if len(_open) >= _MOST_OPEN or not other_folder.exists():
                del _open[other_place]
        _open[place] = work.folder, content
    return cast(_Opened, content)


def delete_folder(folder: Path) -> None:
    """Let go of what was opened from a folder, and delete it. Windows keeps a mapped file."""
    with _lock:
        for place in [place for place in _open if _open[place][0].is_relative_to(folder)]:
            del _open[place]
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def reading_files(owner: str, redo: str) -> Iterator[None]:
    """Report a file of a result or a match that cannot be read. `redo` is what makes it anew."""
    try:
        yield
    except (OSError, ValueError):
        raise StorageError(
            f"The {owner}'s files are missing or damaged.",
            remedy=f"{redo} again: the decisions are kept apart from them.",
        ) from None
