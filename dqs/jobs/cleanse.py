"""Cleansing a DataFrame."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa

from dqs.cleansing.batches import Cleanser, ResultColumn
from dqs.cleansing.plan import Compiled, Plan
from dqs.errors import InputError
from dqs.jobs import access
from dqs.jobs.access import StoreLocation
from dqs.text.cells import batch_of, columns_of

_BATCH_ROWS = 200_000


def cleanse(
    frame: pd.DataFrame,
    kb: str,
    map: Mapping[str, str],
    *,
    data_only: bool = False,
    auto_correct: float | None = None,
    suggest: float | None = None,
    store: StoreLocation = None,
) -> pd.DataFrame:
    """A new DataFrame with the same index. `map` gives each column's domain.

    `result.attrs["kb"]` names the version that was used.
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"dqs.cleanse takes a pandas DataFrame, not a {type(frame).__name__}.")
    knowledge = access.load(kb, store)
    plan = Plan(Compiled(knowledge, auto_correct, suggest), map)
    labels = {str(label): label for label in frame.columns}
    names = [str(label) for label in frame.columns]
    cleanser = Cleanser(plan, names, "the DataFrame", data_only=data_only)
    parts = [
        _plain(cleanser.cleanse(frame.iloc[start : start + _BATCH_ROWS]).batch, cleanser.columns)
        for start in range(0, max(len(frame), 1), _BATCH_ROWS)
    ]
    result = pd.concat(parts)
    result.columns = pd.Index([labels.get(name, name) for name in cleanser.names])
    result.index = frame.index
    result.attrs["kb"] = knowledge.label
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
