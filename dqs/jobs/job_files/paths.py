"""Paths in a job file, which are relative to its folder so that the job runs from anywhere."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from dqs.errors import InputError, quoted
from dqs.jobs.output import STANDARD_OUTPUT
from dqs.system.urls import is_url

BACKSLASH_REMEDY = "Write / for each backslash, or put the text in 'single quotes'."
_ON_WINDOWS = os.name == "nt"
_WINDOWS_ROOT = re.compile(r"[A-Za-z]:[/\\]|\\\\")


def resolved(location: str, folder: Path) -> str:
    """Turn a location in a job file into one that holds in any working folder."""
    return _with_path_changed(location, lambda path: str(folder / portable(path)))


def relative(location: str, folder: Path) -> str:
    """Turn a location on a command line into one for a job file in this folder."""
    return _with_path_changed(location, lambda path: relative_path(path, folder))


def portable(path: str) -> str:
    """Read a path that may have been written on another system."""
    if re.search(r"[\0-\x1f]", path):  # as TOML reads "data\new.csv"
        raise InputError(
            f"The path {quoted(path)} holds a control character.", remedy=BACKSLASH_REMEDY
        )
    if _WINDOWS_ROOT.match(path) and not _ON_WINDOWS:
        raise InputError(
            f"{path} is a path on Windows.", remedy="Give one that is relative to the job file."
        )
    return os.path.expanduser(path.replace("\\", "/"))  # noqa: PTH111 (Path's own may raise)


def relative_path(path: str, folder: Path) -> str:
    """Write a path as seen from a folder. An absolute path that is outside it stays absolute."""
    if "\\" in path and not _ON_WINDOWS:
        raise InputError(f"A job file would read the backslash in {path} as a slash.")
    whole, start = Path(path).absolute(), folder.absolute()
    if whole.is_relative_to(start):
        text = whole.relative_to(start).as_posix()
    elif Path(path).is_absolute() or whole.drive != start.drive:
        return whole.as_posix()
    else:  # `..` leads up from where the folder really is, and not from a link to it
        text = Path(
            os.path.relpath(whole.parent.resolve() / whole.name, start.resolve())
        ).as_posix()
    is_misread = text == STANDARD_OUTPUT or text.startswith("~") or is_url(text)
    return f"./{text}" if is_misread else text


def _with_path_changed(location: str, change: Callable[[str], str]) -> str:
    """Change a path, or the path in a SQLite URL. Any other location stays as it is."""
    if location in ("", STANDARD_OUTPUT):
        return location
    if not is_url(location):
        return change(location)
    if not location.startswith("sqlite"):
        return location
    from dqs.system import databases  # it loads SQLAlchemy, which is slow

    url = databases.parse_url(location)
    file = databases.sqlite_file(url)
    prefix = "file:" if url.query.get("uri") and str(url.database).startswith("file:") else ""
    changed = url.set(database=prefix + change(str(file)))
    return location if changed == url else changed.render_as_string(hide_password=False)
