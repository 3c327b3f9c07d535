"""The keys by which decisions name records, and the text that names a pair in a spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import quote, unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import render
from dqs.errors import InputError, quoted
from dqs.knowledge.checks import entered

# A whole number gains a fraction on its way through a float or a decimal column.
_WHOLE_WITH_FRACTION = r"^(-?[0-9]+)\.0+$"
# In a pair's name, all else is escaped. That leaves ASCII, which survives a wrong encoding.
_UNESCAPED = " @/#+"
_NEEDS_ESCAPES = rf"[^A-Za-z0-9_.~{_UNESCAPED}-]"
_PAIR_NAME = re.compile(
    r"\[(?P<key>[^:|]+): (?P<first>[^:|]+) \| (?:(?P<other_key>[^:|]+): )?(?P<second>[^:|]+)\]"
)


def key_text(key: object) -> str:
    """Return a key as decisions hold it, whatever type it had in its file or database.

    `7`, `7.0` and `"7 "` are one key. `007` is another, and so is a key in another letter case.
    """
    return re.sub(_WHOLE_WITH_FRACTION, r"\1", entered(render(key) or "", "key"))


def key_texts(cells: pa.Array) -> pa.Array:
    """Do what `key_text` does, for a whole column of text. A blank stays blank."""
    trimmed = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    return pc.replace_substring_regex(trimmed, _WHOLE_WITH_FRACTION, r"\1")


def rows_by_key(texts: pa.Array, keys: Collection[str]) -> dict[str, int]:
    """Find each key's row among `key_texts`. A key in no row, or in several, is left out."""
    is_wanted = pc.is_in(texts, pa.array(list(keys), pa.string()))
    rows = np.flatnonzero(is_wanted.to_numpy(zero_copy_only=False))
    all_rows = defaultdict(list)
    for key, row in zip(texts.take(rows).to_pylist(), rows.tolist(), strict=True):
        all_rows[key].append(row)
    return {key: rows[0] for key, rows in all_rows.items() if len(rows) == 1}


@dataclass(frozen=True, kw_only=True)
class PairName:
    """Names two records exactly, as `[id: 007 | 012]`, or `[id: 007 | ref: A3]` if they are linked.

    A spreadsheet turns the key `007` into 7 and `3-4` into a date, but leaves this text alone.
    """

    key: str
    other_key: str | None
    first: str
    second: str

    @classmethod
    def parse(cls, text: str) -> "PairName":
        """Read what `pair_names` wrote."""
        parts = _PAIR_NAME.fullmatch(text.strip())
        if not parts:
            raise InputError(
                f"{quoted(text)} under Pair does not name a pair.",
                remedy="Leave that column as it was written.",
            )
        return cls(
            key=entered(unquote(parts["key"]), "column name"),
            other_key=parts["other_key"] and entered(unquote(parts["other_key"]), "column name"),
            first=key_text(unquote(parts["first"])),
            second=key_text(unquote(parts["second"])),
        )


def pair_names(key: str, other_key: str | None, firsts: pa.Array, seconds: pa.Array) -> pa.Array:
    """Write the name of each pair, given the names of the key columns and the keys."""
    start = f"[{quote(key, _UNESCAPED)}: "
    middle = " | " if other_key is None else f" | {quote(other_key, _UNESCAPED)}: "
    return pc.binary_join_element_wise(start, _escaped(firsts), middle, _escaped(seconds), "]", "")


def _escaped(cells: pa.Array) -> pa.Array:
    keys = key_texts(cells)
    needs_escapes = pc.match_substring_regex(keys, _NEEDS_ESCAPES).fill_null(False)
    escaped = [quote(key, _UNESCAPED) for key in keys.filter(needs_escapes).to_pylist()]
    return pc.replace_with_mask(keys, needs_escapes, pa.array(escaped, pa.string()))
