"""The fields by which records are compared. Most columns are one field, and a full name is two."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.arrays import Ints, Pairs, codes_of
from dqs.matching.preparing import standard_forms
from dqs.matching.preparing.dates import date_form
from dqs.matching.preparing.person_names import (
    lone_generations,
    lone_sexes,
    sexes_by_title,
    split_full_names,
    without_generation,
)
from dqs.matching.preparing.place_words import text_form
from dqs.matching.preparing.words import folded, words_only
from dqs.matching.roles import MatchColumn, Role

_FORM_BY_ROLE: dict[Role, Callable[[pa.Array], pa.Array]] = {
    Role.ORGANISATION: standard_forms.organisation_form,
    Role.ADDRESS: standard_forms.address_form,
    Role.POSTAL_CODE: standard_forms.postal_code_form,
    Role.PHONE: standard_forms.phone_form,
    Role.EMAIL: standard_forms.email_form,
    Role.DATE: date_form,
    Role.IDENTIFIER: standard_forms.identifier_form,
    Role.CATEGORY: standard_forms.category_form,
    Role.TEXT: text_form,
    Role.ITEM: standard_forms.identifier_form,
}


@dataclass(frozen=True)
class Field:
    """Each record's value, as a code into the sorted list of `values`. The code 0 is a blank.

    The role is never FULL_NAME: a full name is split into a given name and a surname.
    """

    column: str
    role: Role
    codes: Ints
    values: pa.Array

    def texts_of(self, pairs: Pairs) -> list[tuple[str, str]]:
        """Return the two values of each pair of records."""
        first, second = (self.values.take(codes).to_pylist() for codes in pairs.through(self.codes))
        return list(zip(first, second, strict=True))

    @cached_property
    def counts(self) -> Ints:
        """How many records have each value. Blanks are not counted."""
        counts = np.bincount(self.codes, minlength=len(self.values))
        counts[0] = 0
        return counts

    @cached_property
    def filled_count(self) -> int:
        """How many records have a value."""
        return int(self.counts.sum())

    @cached_property
    def chance_of_equality(self) -> float:
        """How often two records that are drawn at random have the same value."""
        return float(np.square(self.counts / max(self.filled_count, 1)).sum())

    @cached_property
    def mean_length(self) -> float:
        """How many characters a record's value has on average."""
        return self.mean_of(np.asarray(pc.utf8_length(self.values)))

    def mean_of(self, measures: np.ndarray) -> float:
        """Average a measure of each distinct value over the records that have a value."""
        return float(self.counts @ measures / max(self.filled_count, 1))

    def take(self, records: Ints) -> "Field":
        """Return the field of the given records only."""
        return replace(self, codes=self.codes[records])


class ColumnContents(NamedTuple):
    """The fields of a column, and what its titles and suffixes say of each row's person."""

    fields: list[Field]
    generations: Ints
    sexes: Ints


def read_column(column: MatchColumn, cells: pa.Array) -> ColumnContents:
    """Put a column in standard form. Each distinct cell is read only once."""
    encoded = cells.fill_null("").dictionary_encode()
    cell_of_row = encoded.indices.to_numpy()
    texts = folded(encoded.dictionary)

    generations = np.zeros(len(texts), np.int64)
    if column.role is Role.FULL_NAME:
        given, surname, generations = split_full_names(texts)
        forms = {Role.GIVEN_NAME: given, Role.SURNAME: surname}
    elif column.role in (Role.GIVEN_NAME, Role.SURNAME):
        names, generations = without_generation(texts)
        forms = {column.role: words_only(names)}
    else:
        forms = {column.role: _FORM_BY_ROLE[column.role](texts)}
        if column.role is Role.CATEGORY:
            generations = lone_generations(texts)

    fields = []
    for role, form in forms.items():
        codes, values = codes_of(form)
        fields.append(Field(column.name, role, codes[cell_of_row], values))
    sexes = np.zeros(len(texts), np.int64)
    if column.role in (Role.FULL_NAME, Role.GIVEN_NAME):
        sexes = sexes_by_title(texts)
    elif column.role in (Role.CATEGORY, Role.TEXT):
        sexes = lone_sexes(texts)
    return ColumnContents(fields, generations[cell_of_row], sexes[cell_of_row])
