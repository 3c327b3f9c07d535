"""The records of the clusters that have several, and the order in which a rule prefers them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.matching.preparing import standard_forms
from dqs.matching.preparing.dates import date_form
from dqs.matching.preparing.words import folded
from dqs.matching.roles import Role
from dqs.matching.survivorship.rules import Preference, SurvivalRule
from dqs.similarity.arrays import Ints

Flags = NDArray[np.bool_]

# These forms also empty what stands in for a value, such as 000-000-0000 and 1900-01-01.
_STANDARD_FORMS: dict[Role, Callable[[pa.Array], pa.Array]] = {
    Role.ADDRESS: standard_forms.address_form,
    Role.POSTAL_CODE: standard_forms.postal_code_form,
    Role.PHONE: standard_forms.phone_form,
    Role.EMAIL: standard_forms.email_form,
    Role.DATE: date_form,
}


@dataclass(frozen=True)
class MemberColumn:
    """One column of the members. Cells that mean the same have the same code.

    `forms` has the standard form for each code. A blank or a placeholder has the code -1, and the
    length 0.
    """

    role: Role
    codes: Ints
    forms: pa.Array
    lengths: Ints

    @classmethod
    def of(cls, role: Role, written: pa.Array, compared: pa.Array) -> "MemberColumn":
        """Describe cells by how they are `written`, and by what is `compared` after cleansing."""
        cells = compared.dictionary_encode()
        forms = folded(cells.dictionary)
        if role in _STANDARD_FORMS:
            forms = _STANDARD_FORMS[role](forms)
        distinct = pc.if_else(pc.equal(forms, ""), None, forms).dictionary_encode()
        codes = distinct.indices.take(cells.indices).fill_null(-1).to_numpy().astype(np.int64)
        lengths = pc.utf8_length(pc.utf8_trim_whitespace(written)).fill_null(0).to_numpy()
        return cls(role, codes, distinct.dictionary, np.where(codes >= 0, lengths, 0))

    @property
    def is_filled(self) -> Flags:
        """Tell of each member whether it has a real value."""
        return self.codes >= 0

    def preferring_valid(self, is_invalid: Flags, cluster: Ints) -> "MemberColumn":
        """Count an invalid cell as blank wherever its cluster has a valid one."""
        gives_way = is_invalid & np.isin(cluster, cluster[self.is_filled & ~is_invalid])
        return replace(
            self,
            codes=np.where(gives_way, -1, self.codes),
            lengths=np.where(gives_way, 0, self.lengths),
        )


@dataclass(frozen=True)
class Members:
    """Records with the number of their cluster. The numbers run from 0, without a gap.

    Where all else is equal, the record that comes first wins. `merits` has each record's merit
    under the rules that go by another column, such as its date.
    """

    cluster: Ints
    columns: Mapping[str, MemberColumn]
    merits: Mapping[SurvivalRule, NDArray[np.float64]]

    def __len__(self) -> int:
        return len(self.cluster)

    @cached_property
    def cluster_count(self) -> int:
        """How many clusters there are."""
        return int(self.cluster.max(initial=-1)) + 1

    def places(self, rules: Sequence[SurvivalRule], earlier: Ints | None = None) -> Ints:
        """Give each record a place, the lower the more the rules prefer it.

        Each rule breaks the ties of those before it, and the `earlier` places break the last.
        """
        earlier = self._default_places if earlier is None else earlier
        return _places([self._merit(rule) for rule in rules], earlier) if rules else earlier

    def best(self, places: Ints, is_eligible: Flags | None = None) -> Ints:
        """Return the eligible record with the lowest place in each cluster, or -1 if none is."""
        eligible = slice(None) if is_eligible is None else is_eligible
        best_place = np.full(self.cluster_count, len(self))
        np.minimum.at(best_place, self.cluster[eligible], places[eligible])
        record_at_place = np.full(len(self) + 1, -1)
        record_at_place[places] = np.arange(len(self))
        return record_at_place.take(best_place)

    @cached_property
    def _default_places(self) -> Ints:
        """Agreeing with the others counts before length, since a slip often adds a letter."""
        preferences = Preference.MOST_COMPLETE, Preference.COMMONEST, Preference.LONGEST
        merits = [self._merit(SurvivalRule(preference)) for preference in preferences]
        return _places(merits, np.arange(len(self)))

    def _merit(self, rule: SurvivalRule) -> np.ndarray:
        if rule.by is not None:
            return self.merits[rule]
        total = np.zeros(len(self), np.int64)
        for name, column in self.columns.items():
            if rule.preference is Preference.MOST_COMPLETE:
                total += column.is_filled
            elif rule.column in (None, name):
                is_by_length = rule.preference is Preference.LONGEST
                total += column.lengths if is_by_length else self._votes(column)
        return total

    def _votes(self, column: MemberColumn) -> Ints:
        """Count the records of each record's cluster that have its value. A blank has no votes."""
        values, _ = pd.factorize(self.cluster * (len(column.forms) + 1) + column.codes + 1)
        return np.where(column.is_filled, np.bincount(values).take(values), 0)


def _places(merits: Sequence[np.ndarray], earlier: Ints) -> Ints:
    """Rank by the first merit, the highest first, then by the next, and at last by `earlier`."""
    order = np.lexsort([earlier, *(-merit for merit in reversed(merits))])
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order))
    return places
