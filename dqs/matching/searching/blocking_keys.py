"""The keys by which records are put into blocks. Duplicates share at least one, if not most.

A key is a field, two fields together, all fields but one, or a word or a run of characters in a
name. Nobody has to choose among them: a key that too many records share is simply not used.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.arrays import Ints, codes_of, combined_codes
from dqs.matching.comparing.trigrams import gram_matrix
from dqs.matching.preparing.fields import Field
from dqs.matching.preparing.records import Records
from dqs.matching.preparing.words import without_spaces
from dqs.matching.roles import Role
from dqs.matching.subject import PERSON_ROLES, Subject, SubjectKind
from dqs.similarity.arrays import joined_ranges

_MOST_KEY_FIELDS = 9
# Together with another field, the start of a long value is enough, and it survives more changes.
_ROLES_KEYED_BY_START = (Role.ORGANISATION, Role.ADDRESS, Role.TEXT)
_START_LENGTH = 6
_GRAM_LENGTH = 4
_MOST_GRAMS = 10_000_000


class Keys(NamedTuple):
    """Records and a key for each. With `are_parts`, each record may occur with many keys."""

    records: Ints
    keys: Ints
    are_parts: bool = False


def blocking_keys(records: Records, subject: Subject) -> Iterator[Keys]:
    """Yield each kind of key in turn, so that only one is in memory at a time."""
    fields = _most_telling(records.fields)
    for field in fields:
        yield _key_of([field.codes])
    starts = [_start_codes(field) for field in fields]
    for two_fields in combinations(starts, 2):
        yield _key_of(two_fields)
    if len(fields) > 3:
        for all_but_one in combinations(starts, len(starts) - 1):
            yield Keys(np.arange(len(records)), combined_codes(all_but_one))

    names = [records.fields[position] for position in subject.name_fields]
    if subject.kind is SubjectKind.PERSON:
        yield from _person_keys(
            names, [field for field in fields if field.role not in PERSON_ROLES]
        )
    elif names:
        yield _word_keys(names[0])
        if names[0].mean_length * len(records) <= _MOST_GRAMS:
            grams = gram_matrix(names[0].values, _GRAM_LENGTH)
            yield _part_keys(names[0], grams.indptr, grams.indices)


def _most_telling(fields: Sequence[Field]) -> list[Field]:
    """Pick the fields that are most often filled and least often equal by chance."""

    def merit(field: Field) -> float:
        return float(field.filled_count * -np.log2(field.chance_of_equality))

    filled = [field for field in fields if field.filled_count]
    return sorted(filled, key=merit, reverse=True)[:_MOST_KEY_FIELDS]


def _key_of(columns: Sequence[Ints]) -> Keys:
    """Make one key of several columns of codes, for the records that have all of them."""
    filled = np.flatnonzero(np.all(columns, axis=0))
    return Keys(filled, combined_codes([codes[filled] for codes in columns]))


def _start_codes(field: Field) -> Ints:
    if field.role not in _ROLES_KEYED_BY_START:
        return field.codes
    return _prefix_codes(field, _START_LENGTH)


def _prefix_codes(field: Field, length: int) -> Ints:
    prefixes = pc.utf8_slice_codeunits(without_spaces(field.values), 0, length)
    return codes_of(prefixes)[0][field.codes]


def _person_keys(names: list[Field], others: list[Field]) -> Iterator[Keys]:
    """Yield keys that survive names that have changed places, or that are mistyped or clipped."""
    given = next((field for field in names if field.role is Role.GIVEN_NAME), None)
    surname = next((field for field in names if field.role is Role.SURNAME), None)
    if not given or not surname:
        return
    shared_codes, _ = codes_of(pa.concat_arrays([given.values, surname.values]))
    both = [shared_codes[given.codes], shared_codes[surname.codes + len(given.values)]]
    yield _key_of([np.minimum(*both), np.maximum(*both)])
    yield _key_of([_prefix_codes(given, 1), surname.codes])
    yield _key_of([given.codes, _prefix_codes(surname, 2)])
    if len(others) < 2:
        yield _key_of([_prefix_codes(given, 2), _prefix_codes(surname, 3)])


def _word_keys(field: Field) -> Keys:
    word_lists = pc.split_pattern(field.values, " ")
    words, _ = codes_of(word_lists.flatten())
    return _part_keys(field, np.asarray(word_lists.offsets), words)


def _part_keys(field: Field, value_starts: np.ndarray, parts: np.ndarray) -> Keys:
    """Give each record the parts of its value, which begin at `value_starts` in `parts`."""
    filled = np.flatnonzero(field.codes)
    codes = field.codes[filled]
    counts = np.diff(value_starts).astype(np.int64)[codes]
    keys = parts[joined_ranges(value_starts[codes].astype(np.int64), counts)]
    return Keys(np.repeat(filled, counts), keys.astype(np.int64), are_parts=True)
