"""Finding today's records in an earlier result, so that their clusters can keep their ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import keys_of
from dqs.columnar.column_names import find_column, written_name
from dqs.columnar.snake_names import snake_name
from dqs.errors import InputError
from dqs.jobs.match.headings import CLUSTER_ID, MEMBER_KEYS, SURVIVOR
from dqs.jobs.match.records import Records, read_records, text_hashes
from dqs.matching import MatchSetup, Role
from dqs.similarity.arrays import Ints
from dqs.tables.table import Table
from dqs.text.keys import key

# With fewer columns to go by, a changed record cannot be told from another one.
_FEWEST_DIFFERENCES = 2


@dataclass(frozen=True)
class PreviousIds:
    """The distinct `ids` of an earlier result, and the position among them of each record's id.

    That is -1 for a new record. `reused_keys` counts the records that are new although their key is
    not. `digest` is a number that stands for the whole earlier result.
    """

    ids: pa.Array
    of_row: Ints
    reused_keys: int
    digest: np.uint64

    @classmethod
    def of(cls, previous: Records, records: Records, setup: MatchSetup) -> "PreviousIds":
        """Look each record up by its key. A record whose earlier id is blank has none."""
        id_position = _cluster_id_position(previous.headings, previous.name)
        old_ids = pc.utf8_trim_whitespace(previous.texts(id_position))
        distinct = pc.unique(old_ids.filter(pc.not_equal(old_ids, "")))
        old_keys = _unguarded(previous.keys)
        old_rows = pc.index_in(_unguarded(records.keys), old_keys).fill_null(-1).to_numpy()
        replaced = _replaced_rows(records, previous, old_rows, setup)
        id_of_old_row = pc.index_in(old_ids, distinct).fill_null(-1).to_numpy()
        of_row = np.append(id_of_old_row, -1).astype(np.int64)[old_rows]
        of_row[replaced] = -1
        digest = np.sum(text_hashes(old_keys) * text_hashes(old_ids), dtype=np.uint64)
        return cls(distinct, of_row, len(replaced), digest)


def read_previous(table: Table, key_name: str | None) -> Records:
    """Read the result of an earlier match, and refuse a table that is something else."""
    names = set(map(snake_name, table.names))
    if snake_name(MEMBER_KEYS) in names and snake_name(SURVIVOR) not in names:
        raise InputError(
            f"{table.name} holds golden records, and so not the id of every record.",
            remedy="Name the result of that match instead.",
        )
    _cluster_id_position(table.names, table.name)
    return read_records(table, key_name and written_name(key_name, table.names))


def _cluster_id_position(names: Sequence[str], place: str) -> int:
    return find_column(written_name(CLUSTER_ID, names), names, place)


def _unguarded(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Drop the apostrophe that a CSV result has before what looks like a formula."""
    return pc.replace_substring_regex(texts, r"^'([-=+@])", r"\1")


def _replaced_rows(records: Records, previous: Records, old_rows: Ints, setup: MatchSetup) -> Ints:
    """Find the records whose key named quite another one, as when rows are numbered anew.

    Such a record differs from the old one in all that tells records apart.
    """
    old_names = {key(name): name for name in previous.fields}
    rows = np.flatnonzero(old_rows >= 0)
    differences = np.zeros(len(rows), np.int64)
    for column in setup.columns:
        old_name = old_names.get(key(written_name(column.name, list(previous.fields))))
        if column.role is Role.CATEGORY or old_name is None:
            continue
        now = _comparable(records.field_texts_at(column.name, rows))
        then = _comparable(previous.field_texts_at(old_name, old_rows[rows]))
        both_filled = np.asarray(pc.and_(pc.not_equal(now, ""), pc.not_equal(then, "")))
        is_open = ~(both_filled & np.asarray(pc.equal(now, then)))
        rows, differences = rows[is_open], (differences + both_filled)[is_open]
    return rows[differences >= _FEWEST_DIFFERENCES]


def _comparable(texts: pa.ChunkedArray) -> pa.Array:
    return keys_of(_unguarded(texts).fill_null("").combine_chunks(), case_sensitive=False)
