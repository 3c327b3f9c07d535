"""Replacing several files of a folder in one step, which a file system cannot do by itself.

The new files are written in a hidden folder. Renaming that to _PENDING is the one step: readers
prefer what is in it, until each file has been moved into place.
"""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

_PENDING = ".dqs-pending"
_SCRATCH = ".dqs-pending.tmp"


def current(folder: Path, name: str) -> Path:
    pending = folder / _PENDING / name
    return pending if pending.exists() else folder / name


@contextmanager
def replacing(folder: Path, old: Collection[str] = ()) -> Iterator[Path]:
    """A place for the new files, which then replace the `old` ones in the folder."""
    created, scratch = not folder.exists(), folder / _SCRATCH
    folder.mkdir(parents=True, exist_ok=True)
    _settle(folder)
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        scratch.mkdir()
        yield scratch
        new = {path.name for path in scratch.iterdir()}
        scratch.rename(folder / _PENDING)
    except BaseException:
        shutil.rmtree(scratch, ignore_errors=True)
        if created and not any(folder.iterdir()):
            folder.rmdir()
        raise
    _settle(folder)
    for name in set(old) - new:
        (folder / name).unlink(missing_ok=True)


def _settle(folder: Path) -> None:
    pending = folder / _PENDING
    if pending.is_dir():
        for path in sorted(pending.iterdir()):
            old = folder / path.name
            if old.is_dir():
                shutil.rmtree(old)
            elif path.is_dir():
                old.unlink(missing_ok=True)
            elif old.exists():  # a private file stays private
                shutil.copymode(old, path)
            path.replace(old)
        pending.rmdir()
