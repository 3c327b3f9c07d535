"""The keys by which records are put into blocks. Duplicates share at least one, if not most.

A key is a field, two fields together, all fields but one, or a word or a run of characters in a
name. Nobody has to choose among them: a key that too many records share is simply not used.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.arrays import Ints, codes_of
from dqs.matching.comparing.trigrams import gram_matrix
from dqs.matching.preparing.fields import Field
from dqs.matching.preparing.records import Records
from dqs.matching.preparing.words import without_spaces
from dqs.matching.roles import Role
from dqs.matching.subject import CONTACT_ROLES, PERSON_ROLES, Subject, SubjectKind
from dqs.matching.threads import in_threads
from dqs.similarity.arrays import Hashes, extend_hashes, joined_ranges

_MOST_KEY_FIELDS = 9
_IDENTIFYING_ROLES = (*CONTACT_ROLES, Role.DATE)
_LEAST_TELLING_BITS = 2  # for each record, on average
# Together with another field, the start of a long value is enough, and it survives more changes.
# So does its first word, such as a house number.
_WORDY_ROLES = (Role.ORGANISATION, Role.ADDRESS, Role.TEXT)
_START_LENGTH = 6
# The first few characters survive most typos, but too many records of a large table share them.
_SHORT_START_LENGTH = 4
_MOST_RECORDS_FOR_SHORT_KEYS = 100_000
_GRAM_LENGTH = 4
_MOST_GRAMS = 10_000_000


class Keys(NamedTuple):
    """Records and the hash of a key for each. With `are_parts`, a record may have many keys."""

    records: Ints
    hashes: Hashes
    are_parts: bool = False


# Keys are made only when they are needed, so that few kinds of them are in memory at a time.
KeyMaker = Callable[[], Keys]


def blocking_keys(records: Records, subject: Subject) -> Iterator[KeyMaker]:
    """Yield a function for each kind of key, the slowest first."""
    fields = most_telling(records.fields, subject)
    names = [records.fields[position] for position in subject.name_fields]
    if subject.kind is SubjectKind.PERSON:
        others = [field for field in fields if field.role not in PERSON_ROLES]
        for columns in _person_columns(names, others):
            yield partial(_filled_keys, columns)
    elif names:
        if names[0].mean_length * len(records) <= _MOST_GRAMS:
            yield partial(_gram_keys, names[0])
        yield partial(_word_keys, names[0])

    for field in fields:
        yield partial(_filled_keys, [field.codes])
    starts = in_threads(_start_codes, fields)
    first_words = in_threads(_first_word_codes, fields)
    for one, another in combinations(range(len(fields)), 2):
        yield partial(_filled_keys, [starts[one], starts[another]])
        if fields[one].role in _WORDY_ROLES or fields[another].role in _WORDY_ROLES:
            yield partial(_filled_keys, [first_words[one], first_words[another]])
    if len(fields) > 3:
        for all_but_one in combinations(starts, len(starts) - 1):
            yield partial(_keys_with_blanks, all_but_one)
    if len(records) <= _MOST_RECORDS_FOR_SHORT_KEYS:
        short_starts = [_prefix_codes(field, _SHORT_START_LENGTH) for field in fields]
        for one_or_two in chain(combinations(short_starts, 1), combinations(short_starts, 2)):
            yield partial(_filled_keys, one_or_two)


def most_telling(fields: Sequence[Field], subject: Subject) -> list[Field]:
    """Pick the fields that best tell who a record is.

    In a wide table, names and contact details come first. Among equals, a field is better the
    more often it is filled and the less often it is equal by chance.
    """

    def merit(position: int) -> tuple[bool, float]:
        field = fields[position]
        identifies = position in subject.name_fields or field.role in _IDENTIFYING_ROLES
        bits = field.filled_count * -np.log2(field.chance_of_equality) / len(field.codes)
        return identifies and bits >= _LEAST_TELLING_BITS, float(bits)

    filled = [position for position, field in enumerate(fields) if field.filled_count]
    best = sorted(filled, key=merit, reverse=True)[:_MOST_KEY_FIELDS]
    return [fields[position] for position in best]


def _hashed(columns: Sequence[Ints]) -> Hashes:
    hashes = np.zeros(len(columns[0]), np.uint64)
    for codes in columns:
        hashes = extend_hashes(hashes, codes.view(np.uint64))
    return hashes


def _keys_with_blanks(columns: Sequence[Ints]) -> Keys:
    """Make one key of several columns of codes, in which a blank counts as a value."""
    return Keys(np.arange(len(columns[0])), _hashed(columns))


def _filled_keys(columns: Sequence[Ints]) -> Keys:
    """Make one key of several columns of codes, for the records that have all of them."""
    filled = np.flatnonzero(np.all([codes > 0 for codes in columns], axis=0))
    return Keys(filled, _hashed(columns)[filled])


def _start_codes(field: Field) -> Ints:
    if field.role not in _WORDY_ROLES:
        return field.codes
    return _prefix_codes(field, _START_LENGTH)


def _first_word_codes(field: Field) -> Ints:
    if field.role not in _WORDY_ROLES:
        return field.codes
    first_words = pc.list_element(pc.split_pattern(field.values, " ", max_splits=1), 0)
    return codes_of(first_words)[0][field.codes]


def _prefix_codes(field: Field, length: int) -> Ints:
    prefixes = pc.utf8_slice_codeunits(without_spaces(field.values), 0, length)
    return codes_of(prefixes)[0][field.codes]


def _person_columns(names: list[Field], others: list[Field]) -> Iterator[list[Ints]]:
    """Yield the columns of keys that survive names that are swapped, mistyped or clipped."""
    given = next((field for field in names if field.role is Role.GIVEN_NAME), None)
    surname = next((field for field in names if field.role is Role.SURNAME), None)
    if not given or not surname:
        return
    yield _in_either_order(given, surname)
    # Somebody who has moved may have nothing else in common with an earlier record.
    initials = _in_either_order(given, surname, length=1)
    for field in others:
        if field.role in (Role.DATE, Role.POSTAL_CODE):
            yield [*initials, field.codes]
    yield [_prefix_codes(given, 1), surname.codes]
    yield [given.codes, _prefix_codes(surname, 2)]
    if len(others) < 2:
        yield [_prefix_codes(given, 2), _prefix_codes(surname, 3)]


def _in_either_order(one: Field, another: Field, length: int | None = None) -> list[Ints]:
    """Return codes of two fields, or of their starts, that stay the same if they change places."""
    values = pa.concat_arrays([one.values, another.values])
    shared_codes, _ = codes_of(pc.utf8_slice_codeunits(values, 0, length) if length else values)
    both = [shared_codes[one.codes], shared_codes[another.codes + len(one.values)]]
    return [np.minimum(*both), np.maximum(*both)]


def _word_keys(field: Field) -> Keys:
    word_lists = pc.split_pattern(field.values, " ")
    words, _ = codes_of(word_lists.flatten())
    return _part_keys(field, np.asarray(word_lists.offsets), words)


def _gram_keys(field: Field) -> Keys:
    grams = gram_matrix(field.values, _GRAM_LENGTH)
    return _part_keys(field, grams.indptr, grams.indices)


def _part_keys(field: Field, value_starts: np.ndarray, parts: np.ndarray) -> Keys:
    """Give each record the parts of its value, which begin at `value_starts` in `parts`."""
    filled = np.flatnonzero(field.codes)
    codes = field.codes[filled]
    counts = np.diff(value_starts).astype(np.int64)[codes]
    keys = parts[joined_ranges(value_starts[codes].astype(np.int64), counts)]
    return Keys(np.repeat(filled, counts), _hashed([keys.astype(np.int64)]), are_parts=True)
