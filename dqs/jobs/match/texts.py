"""The texts that are compared: a table's fields without placeholders, and cleansed if mapped."""

from collections.abc import Iterable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cleanser import Cleanser
from dqs.cleansing.judges import Judges
from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.plan import Plan
from dqs.jobs.match.records import Records
from dqs.knowledge.records import KnowledgeBase
from dqs.matching.threads import in_threads
from dqs.profiling.placeholders import placeholders_in

_NO_TEXT = pa.scalar(None, pa.string())
_CLEANSED_AT_ONCE = 200_000


def field_texts(records: Records, names: Iterable[str]) -> pa.Table:
    """Make a table of these fields as text, in which blanks and placeholders are NULL."""
    columns = {name: records.field_texts(name) for name in names}
    return pa.table(in_threads(_without_blanks, list(columns.values())), names=list(columns))


def cleansed_texts(
    texts: pa.Table, records: Records, kb: KnowledgeBase, domains: Mapping[str, str]
) -> tuple[pa.Table, dict[str, pa.ChunkedArray]]:
    """Replace the fields that have a domain with what cleansing would put out for them.

    The statuses of their cells are returned too.
    """
    if not domains:
        return texts, {}
    plan = Plan(Judges(kb, None, None), domains).in_date_system(records.date_system)
    cleanser = Cleanser(ResultLayout(plan, list(domains), records.name, data_only=True))
    positions = [records.fields[name].position for name in domains]
    outputs: dict[str, list[pa.Array]] = {name: [] for name in domains}
    statuses: dict[str, list[pa.Array]] = {name: [] for name in domains}
    for batch in records.batches:
        for start in range(0, len(batch), _CLEANSED_AT_ONCE):
            cleansed = cleanser.cleanse(batch.iloc[start : start + _CLEANSED_AT_ONCE, positions])
            for name, (judged, *_) in cleansed.judged.items():
                outputs[name].append(judged.verdicts["Output"].take(judged.indices))
                statuses[name].append(judged.verdicts["Status"].take(judged.indices))
    for name, chunks in outputs.items():
        if name in texts.column_names:
            column = _without_blanks(pa.chunked_array(chunks, pa.string()))
            texts = texts.set_column(texts.column_names.index(name), name, column)
    return texts, {name: pa.chunked_array(chunks, pa.string()) for name, chunks in statuses.items()}


def _without_blanks(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Make NULL of each cell that is empty, only spaces, or a placeholder such as `N/A`."""
    trimmed = pc.utf8_trim_whitespace(texts)
    is_blank = pc.is_in(trimmed, pa.array(["", *placeholders_in(trimmed)]))
    if not pc.any(is_blank).as_py():
        return texts
    return pc.if_else(is_blank, _NO_TEXT, texts)
