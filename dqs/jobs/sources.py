"""Opening what a Python caller may give a job to read: a path, a `Source` or a frame."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from dqs.tables.frames import as_pandas
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.tables.table import Table, table_of_frame


def open_source(source: Any, wanted: Sequence[str]) -> AbstractContextManager[Table]:
    """Open a source as a table. `wanted` names the columns that the job needs."""
    if isinstance(source, str | os.PathLike):
        source = Source(os.fspath(source))
    if isinstance(source, Source):
        return open_table(source, wanted)
    return nullcontext(table_of_frame(as_pandas(source)))
