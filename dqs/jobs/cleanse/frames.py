"""Cleansing a DataFrame."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa

from dqs.cleansing.batches.cleanser import Cleanser, ResultColumn
from dqs.cleansing.plan import Compiled, Plan
from dqs.columnar.cells import batch_of, columns_of
from dqs.errors import InputError
from dqs.jobs.cleanse.findings import Findings
from dqs.jobs.review import proposing
from dqs.jobs.runs.recording import described, recording
from dqs.jobs.session import Session

_BATCH_ROWS = 200_000


def cleanse(
    session: Session,
    frame: pd.DataFrame,
    kb: str,
    map: Mapping[str, str],
    *,
    data_only: bool = False,
    propose: bool = False,
    auto_correct: float | None = None,
    suggest: float | None = None,
) -> pd.DataFrame:
    """A new DataFrame with the same index. `map` gives each column's domain.

    `result.attrs["kb"]` names the version that was used.
    """
    if not isinstance(frame, pd.DataFrame):
        kind = f"{type(frame).__module__}.{type(frame).__name__}"
        raise InputError(f"dqs.cleanse takes a pandas DataFrame, not a {kind}.")
    options = {"data_only": data_only, "auto_correct": auto_correct, "suggest": suggest}
    with recording(session, "cleanse", frame, map=map, propose=propose, **options) as run:
        run.kb = session.load(kb)
        plan = Plan(Compiled(run.kb, auto_correct, suggest), map)
        names = [str(label) for label in frame.columns]
        cleanser = Cleanser(plan, names, "the DataFrame", data_only=data_only)
        findings, parts = Findings(cleanser), []
        for start in range(0, max(len(frame), 1), _BATCH_ROWS):
            cleansed = cleanser.cleanse(frame.iloc[start : start + _BATCH_ROWS])
            parts.append(_plain(cleansed.batch, cleanser.columns))
            if propose:
                findings.add(cleansed)
        run.counts = {"records": cleanser.record_counts(), "columns": cleanser.column_counts()}
        if propose:
            proposing.propose(session, kb, findings.proposals(), f"cleanse {described(frame)}")
    labels = {str(label): label for label in frame.columns}
    result = pd.concat(parts)
    result.columns = pd.Index([labels.get(name, name) for name in cleanser.names])
    result.index = frame.index
    result.attrs["kb"] = run.kb.label
    return result


def _plain(batch: pd.DataFrame, kinds: list[ResultColumn]) -> pd.DataFrame:
    """The generated columns in pandas's everyday types."""
    columns: list[object] = [
        pa.array(column.array).dictionary_decode().to_pandas().array
        if (kind.origin is None or kind.cleansed) and _is_encoded(column)
        else column
        for kind, column in zip(kinds, columns_of(batch), strict=True)
    ]
    return batch_of(list(batch.columns), columns, batch.index)


def _is_encoded(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.ArrowDtype) and pa.types.is_dictionary(
        column.dtype.pyarrow_dtype
    )
