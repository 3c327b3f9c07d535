"""Replacing several files of a folder in one step, which a file system cannot do by itself.

The new files are written to a hidden scratch folder, which is then renamed to the pending folder.
That rename is the one step. The files are then moved into place one by one, and until that is done
a reader takes a pending file in preference to the old one. So a crash never leaves a mixture.
"""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

_PENDING = ".dqs-pending"
_SCRATCH = ".dqs-pending.tmp"


def current(folder: Path, name: str) -> Path:
    """Return the path to read a file from, which is its pending copy if there is one."""
    pending = folder / _PENDING / name
    return pending if pending.exists() else folder / name


@contextmanager
def replacing(folder: Path, old: Collection[str] = ()) -> Iterator[Path]:
    """Give a scratch folder to write in. Afterwards its files replace the files named in `old`.

    If the block fails, the folder stays as it was.
    """
    folder_is_new = not folder.exists()
    scratch = folder / _SCRATCH
    folder.mkdir(parents=True, exist_ok=True)
    _move_pending_into_place(folder)  # an earlier run may have been cut short
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        scratch.mkdir()
        yield scratch
        new_names = {path.name for path in scratch.iterdir()}
        scratch.rename(folder / _PENDING)
    except BaseException:
        shutil.rmtree(scratch, ignore_errors=True)
        if folder_is_new and not any(folder.iterdir()):
            folder.rmdir()
        raise
    _move_pending_into_place(folder)
    for name in set(old) - new_names:
        (folder / name).unlink(missing_ok=True)


def _move_pending_into_place(folder: Path) -> None:
    pending = folder / _PENDING
    if not pending.is_dir():
        return
    for new_path in sorted(pending.iterdir()):
        old_path = folder / new_path.name
        if old_path.is_dir():
            shutil.rmtree(old_path)
        elif new_path.is_dir():
            old_path.unlink(missing_ok=True)
        elif old_path.exists():  # a private file stays private
            shutil.copymode(old_path, new_path)
        new_path.replace(old_path)
    pending.rmdir()
