"""Cutting texts down to their words, so that case, accents and punctuation do not count."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import bare_texts
from dqs.matching.arrays import Flags

# What comes after this many characters adds time, and seldom anything else.
_LONGEST_TEXT = 400
# What people type when they have no value. `NA` is not here, since it is Namibia and a surname.
_PLACEHOLDER = (
    r"^(n/a|n\.a\.?|#n/a|none|null|nan|nil|unknown|unk|missing|empty|blank|tbd|tba|x{3,}"
    r"|not (known|given|available|applicable|provided)|no (name|phone|e-?mail|address)|[-?.*_ ]*)$"
)


def clipped(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Cut a column's cells down to the part that is compared, before anything copies them."""
    texts = column.cast(pa.large_string())
    if (pc.max(pc.binary_length(texts)).as_py() or 0) <= _LONGEST_TEXT:
        return texts
    return pc.utf8_slice_codeunits(texts, 0, _LONGEST_TEXT)


def folded(cells: pa.Array) -> pa.Array:
    """Put cells in lower case, without accents or spare spaces. Placeholders become empty."""
    return blanked(single_spaced(bare_texts(cells)), _PLACEHOLDER)


def words_only(texts: pa.Array) -> pa.Array:
    """Drop the punctuation of folded texts: `o'neil-smith, j.r.` becomes `oneil smith j r`."""
    unquoted = pc.replace_substring(texts, "'", "")
    return single_spaced(replaced(unquoted, r"[^\pL\pN\pM ]+", " "))


def single_spaced(texts: pa.Array) -> pa.Array:
    """Leave one space between words, and none at the ends."""
    return pc.ascii_trim_whitespace(replaced(texts, r"\s\s+|[\t\n\r]", " "))


def without_spaces(texts: pa.Array) -> pa.Array:
    """Run the words of each text together."""
    return pc.replace_substring(texts, " ", "")


def replaced(texts: pa.Array, pattern: str, replacement: str) -> pa.Array:
    """Replace every match of a regular expression."""
    return pc.replace_substring_regex(texts, pattern, replacement)


def blanked(texts: pa.Array, pattern: str) -> pa.Array:
    """Empty the texts in which a regular expression finds a match."""
    return pc.if_else(pc.match_substring_regex(texts, pattern), "", texts)


def extracted(texts: pa.Array, pattern: str) -> pa.Array:
    """Return what the pattern's group `part` matches in each text, or an empty text."""
    return pc.struct_field(pc.extract_regex(texts, pattern), "part").fill_null("")


def matching(texts: pa.Array, pattern: str) -> Flags:
    """Tell in which texts a regular expression finds a match."""
    return np.asarray(pc.match_substring_regex(texts, pattern))


def respelt(texts: pa.Array, respell: Callable[[str], str]) -> pa.Array:
    """Replace each word by what `respell` makes of it. That is called once for a distinct word."""
    word_lists = pc.split_pattern(texts, " ")
    words = word_lists.flatten().dictionary_encode()
    spellings = pa.array([respell(word) for word in words.dictionary.to_pylist()], texts.type)
    new_lists = pa.ListArray.from_arrays(word_lists.offsets, spellings.take(words.indices))
    return single_spaced(pc.binary_join(new_lists, pa.scalar(" ", texts.type)))
