"""From a batch of records to its result."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.cleansing.cache import VerdictCache
from dqs.cleansing.judge import Judge
from dqs.cleansing.verdict import Status
from dqs.errors import InputError, quoted
from dqs.knowledge.records import KnowledgeBase
from dqs.text.cells import as_text, batch_of, columns_of
from dqs.text.keys import key
from dqs.text.names import find_column

PARTS = ("Source", "Output", "Status", "Confidence", "Reason", "Suggestion")
RECORD_STATUS = "Record Status"

_STATUSES = pa.array([status.value for status in Status])


class Cleansed(NamedTuple):
    """A batch's result. `severity` is each record's status, as its position in `Status`."""

    batch: pd.DataFrame
    severity: NDArray[np.int8]


class _Mapped(NamedTuple):
    name: str
    cache: VerdictCache
    counts: NDArray[np.int64]


def compile_mapping(
    kb: KnowledgeBase,
    mapping: Mapping[str, str],
    auto_correct: float | None = None,
    suggest: float | None = None,
) -> dict[str, VerdictCache]:
    """Each mapped column's verdicts. Columns of one domain share them."""
    if not mapping:
        raise InputError("Map at least one column to a domain.")
    domains = {column: kb.domain(name) for column, name in mapping.items()}
    distinct = {domain.name: domain for domain in domains.values()}
    caches = {name: VerdictCache(Judge(d, auto_correct, suggest)) for name, d in distinct.items()}
    return {column: caches[domain.name] for column, domain in domains.items()}


class Cleanser:
    """Cleanses batches that have the given columns, and counts their statuses."""

    def __init__(
        self,
        mapping: Mapping[str, VerdictCache],
        columns: Sequence[str],
        place: str,
        *,
        data_only: bool = False,
    ) -> None:
        self._data_only = data_only
        self._mapped: dict[int, _Mapped] = {}
        for name, cache in mapping.items():
            position = find_column(str(name), columns, place)
            if position in self._mapped:
                raise InputError(f"The column {quoted(columns[position])} is mapped twice.")
            self._mapped[position] = _Mapped(str(name).strip(), cache, _no_counts())
        self._records = _no_counts()
        self.columns = list(columns)
        # For each column of the result, the source's column that it is, unless it is generated.
        self.origins = [None if n in self._mapped else n for n in range(len(columns))]
        if not data_only:
            self._widen(columns, place)

    def cleanse(self, batch: pd.DataFrame) -> Cleansed:
        severity = np.zeros(len(batch), np.int8)
        results: list[object] = []
        for position, column in enumerate(columns_of(batch)):
            if (mapped := self._mapped.get(position)) is None:
                results.append(column)
                continue
            encoded = pc.dictionary_encode(as_text(column), null_encoding="encode")
            verdicts = mapped.cache.verdicts(encoded.dictionary)
            own = verdicts["severity"].take(encoded.indices).to_numpy()
            np.maximum(severity, own, out=severity)
            mapped.counts[:] += np.bincount(own, minlength=len(Status))
            # The parts stay dictionaries over one set of indices, so a writer can render each
            # distinct verdict once.
            results += [
                pa.DictionaryArray.from_arrays(encoded.indices, verdicts[part], safe=False)
                for part in (["Output"] if self._data_only else PARTS)
            ]
        self._records += np.bincount(severity, minlength=len(Status))
        if not self._data_only:
            results.append(pa.DictionaryArray.from_arrays(severity, _STATUSES, safe=False))
        return Cleansed(batch_of(self.columns, results, batch.index), severity)

    def generated_type(self, name: str) -> pa.DataType:
        return pa.float64() if name.endswith("_Confidence") and not self._data_only else pa.string()

    def record_counts(self) -> dict[Status, int]:
        return dict(zip(Status, self._records.tolist(), strict=True))

    def column_counts(self) -> dict[str, dict[Status, int]]:
        return {
            mapped.name: dict(zip(Status, mapped.counts.tolist(), strict=True))
            for _, mapped in sorted(self._mapped.items())
        }

    def _widen(self, columns: Sequence[str], place: str) -> None:
        """Put the generated names in the place of each mapped column."""
        names: list[tuple[str, int | None]] = []
        for n, column in enumerate(columns):
            mapped = self._mapped.get(n)
            names += [(f"{mapped.name}_{p}", None) for p in PARTS] if mapped else [(column, n)]
        names.append((RECORD_STATUS, None))
        self.columns = [name for name, _ in names]
        self.origins = [origin for _, origin in names]
        kept = {key(name) for name, origin in names if origin is not None}
        for name, origin in names:
            if origin is None and key(name) in kept:
                raise InputError(
                    f"The result needs a column {quoted(name)}, but {place} has one already."
                    " Rename that column, or use --data-only."
                )


def _no_counts() -> NDArray[np.int64]:
    return np.zeros(len(Status), np.int64)
