"""Telling whether a key still names the record that it named when a pair was decided.

Two tables can have the same columns, the same file name and the keys 1, 2, 3. So a decision keeps
a fingerprint of each record: short hashes of its words, from which no cell can be read back. A
record resembles its fingerprint while most of those words remain, in whichever column.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from dqs.text.keys import key, without_accents

Words: TypeAlias = frozenset[str]  # the hashes of a record's words
Shares: TypeAlias = Mapping[tuple[str, str], float]  # by a record's key and its fingerprint

FINGERPRINT = re.compile(r"(?:[0-9a-f]{4})*")
_HASH_DIGITS = 4
_MOST_WORDS = 100
_WORD = re.compile(r"[^\W_]+")
# A word is common if it is in more than this share of the records, and in more than this many.
_COMMON_SHARE = 0.2
_COMMON_COUNT = 3
_SHARE_TO_RESEMBLE = 0.5
# After a move, with a new phone too, a name is left: about two words in ten.
_LEAST_SHARE_AFTER_AN_EDIT = 0.2


def words_of(cells: Iterable[str | None]) -> Words:
    """Hash the words of a record. Leading zeros do not count, as a spreadsheet drops them."""
    text = without_accents(key(" ".join(filter(None, cells))))
    hashes = (zlib.crc32(word.lstrip("0").encode()) for word in _WORD.findall(text))
    return frozenset(f"{hashed:08x}"[:_HASH_DIGITS] for hashed in hashes)


def fingerprint(words: Words) -> str:
    """Turn a record's words into the text that is stored."""
    return "".join(sorted(words)[:_MOST_WORDS])


def words_in(stored: str) -> Words:
    """Turn a stored fingerprint back into words."""
    starts = range(0, len(stored), _HASH_DIGITS)
    return frozenset(stored[start : start + _HASH_DIGITS] for start in starts)


def as_far_as_stored(words: Words, stored: str) -> Words:
    """Drop the words that the fingerprint of a long record had no room for."""
    if len(stored) < _MOST_WORDS * _HASH_DIGITS:
        return words
    return frozenset(word for word in words if word <= stored[-_HASH_DIGITS:])


def common_words(sample: Sequence[Words]) -> Words:
    """Find the words that many records have, such as a country. Another table may have them too."""
    counts = Counter(word for words in sample for word in words)
    most_for_a_rare_word = max(_COMMON_COUNT, _COMMON_SHARE * len(sample))
    return frozenset(word for word, count in counts.items() if count > most_for_a_rare_word)


def shares_kept(
    fingerprints: Iterable[tuple[str, str]], records: Mapping[str, Words], common: Words
) -> Shares:
    """Measure for each key and fingerprint how much of it the record with that key has now.

    There is no answer for an empty fingerprint, or for a key that is not among the records.
    """
    return {
        (record_key, stored): _share_kept(words_in(stored), records[record_key], common)
        for record_key, stored in fingerprints
        if stored and record_key in records
    }


def mostly_resemble(shares: Shares) -> bool:
    """Tell whether some records could be compared, and at least half of them are as they were."""
    resembling_count = sum(share > _SHARE_TO_RESEMBLE for share in shares.values())
    if resembling_count == 1 and replaced(shares):
        return False  # one record of another table may resemble its fingerprint by chance
    return bool(shares) and 2 * resembling_count >= len(shares)


def replaced(shares: Shares) -> set[tuple[str, str]]:
    """Pick the keys and fingerprints of which so little is left that it was no mere edit."""
    return {record for record, share in shares.items() if share < _LEAST_SHARE_AFTER_AN_EDIT}


def _share_kept(earlier: Words, present: Words, common: Words) -> float:
    """The shorter record is the measure, since columns may have been added or dropped."""
    if earlier - common:
        earlier, present = earlier - common, present - common
    return len(earlier & present) / max(min(len(earlier), len(present)), 1)
