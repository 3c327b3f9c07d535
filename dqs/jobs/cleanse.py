"""Cleansing a DataFrame."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa

from dqs.cleansing.batches import Cleanser, compile_mapping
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
    mapping = compile_mapping(knowledge, map, auto_correct, suggest)
    labels = {str(label): label for label in frame.columns}
    names = [str(label) for label in frame.columns]
    cleanser = Cleanser(mapping, names, "the DataFrame", data_only=data_only)
    parts = [
        _plain(cleanser.cleanse(frame.iloc[start : start + _BATCH_ROWS]).batch, cleanser.origins)
        for start in range(0, max(len(frame), 1), _BATCH_ROWS)
    ]
    result = pd.concat(parts)
    result.columns = pd.Index([labels.get(name, name) for name in cleanser.columns])
    result.index = frame.index
    result.attrs["kb"] = knowledge.label
    return result


def _plain(batch: pd.DataFrame, origins: list[int | None]) -> pd.DataFrame:
    """The generated columns in pandas's everyday types."""
    columns: list[object] = [
        pa.array(column.array).dictionary_decode().to_pandas().array if origin is None else column
        for origin, column in zip(origins, columns_of(batch), strict=True)
    ]
    return batch_of(list(batch.columns), columns, batch.index)
