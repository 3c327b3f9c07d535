"""Saying from which record of its cluster each cell of a golden record comes.

No cell is ever made up or rewritten. A blank is filled only from a record that speaks of the same
thing: a postal code only from one with the same street.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.roles import Role
from dqs.matching.survivorship.members import Flags, MemberColumn, Members
from dqs.matching.survivorship.parts import Fact, Part, facts_of
from dqs.matching.survivorship.rules import SurvivalRules
from dqs.similarity.arrays import Ints

# A value may stand in either of two such columns, as when given name and surname are swapped.
_EXCHANGEABLE = ({Role.GIVEN_NAME, Role.SURNAME}, {Role.PHONE}, {Role.EMAIL})


def survivors(members: Members, rules: SurvivalRules) -> Ints:
    """Return the member that stands for each cluster."""
    return members.best(members.places(rules.for_column(None)))


def cell_sources(
    members: Members, rules: SurvivalRules, facts: list[Fact] | None = None
) -> dict[str, Ints]:
    """Return for each column the member that gives each cluster's golden record its cell.

    Unless the `facts` are given, they are worked out from these members.
    """
    places = members.places(rules.for_column(None))
    survivor = members.best(places)
    sources: dict[str, Ints] = {}
    facts = facts or facts_of(members)
    for fact in facts:
        sources |= _chosen_by_rules(members, fact, rules, places, survivor)
    if rules.fills_blanks:
        for fact in facts:
            for name in sorted(fact, key=fact.__getitem__):
                is_donor = _donors(members, fact, name, sources)
                column_places = members.places(rules.for_column(name), places)
                sources[name] = _best_or(sources[name], members, column_places, is_donor)
    return sources


def _chosen_by_rules(
    members: Members, fact: Fact, rules: SurvivalRules, places: Ints, survivor: Ints
) -> dict[str, Ints]:
    """Obey the rules for the columns of one fact.

    The rule for its most exact part chooses a record, and all the parts follow that one. A rule for
    another part then chooses only among the records that have the same fact.
    """
    ruled = {
        name: members.places(column_rules, places)
        for name in sorted(fact, key=fact.__getitem__)
        if (column_rules := rules.for_column(name))
    }
    lead = survivor
    for name in reversed(ruled):
        lead = _best_or(lead, members, ruled[name], members.columns[name].is_filled)
    sources = dict.fromkeys(fact, lead)
    for name in list(ruled)[1:]:
        is_eligible = members.columns[name].is_filled
        candidates = np.flatnonzero(is_eligible)
        is_eligible[candidates] = _speak_of_the_same(members, fact, name, candidates, sources)
        sources[name] = _best_or(lead, members, ruled[name], is_eligible)
    return sources


def _best_or(fallback: Ints, members: Members, places: Ints, is_eligible: Flags) -> Ints:
    best = members.best(places, is_eligible)
    return np.where(best >= 0, best, fallback)


def _donors(members: Members, fact: Fact, name: str, sources: dict[str, Ints]) -> Flags:
    """Tell which members may fill the column, where their golden record is still blank in it."""
    column = members.columns[name]
    is_donor = column.is_filled & ~column.is_filled[sources[name]][members.cluster]
    donors = np.flatnonzero(is_donor)
    clusters = members.cluster[donors]
    fits = _speak_of_the_same(members, fact, name, donors, sources)

    for roles in _EXCHANGEABLE:
        for other_name, other in members.columns.items():
            if other_name != name and {column.role, other.role} <= roles:
                kept = _forms(other, other.codes[sources[other_name][clusters]])
                is_repeat = pc.equal(_forms(column, column.codes[donors]), kept).fill_null(False)
                fits &= ~np.asarray(is_repeat)
    is_donor[donors] = fits
    return is_donor


def _speak_of_the_same(
    members: Members, fact: Fact, name: str, donors: Ints, sources: dict[str, Ints]
) -> Flags:
    """Tell whether each donor has the same fact as its golden record, such as the same address.

    It must contradict no part. It must also share a part that settles the blank one, or else the
    most exact part that the golden record has. Once a postal code or a town agrees, what it
    settles may be spelt otherwise, as `IL` and `Illinois` are.
    """
    contradicts = np.zeros(len(donors), bool)
    is_settled = np.zeros(len(donors), bool)
    is_confirmed = np.zeros(len(donors), bool)
    has_earlier_part = np.zeros(len(donors), bool)
    for other_name, part in sorted(fact.items(), key=lambda item: item[1]):
        if other_name == name:
            continue
        other = members.columns[other_name]
        kept = other.codes[sources[other_name][members.cluster[donors]]]
        offered = other.codes[donors]
        both_filled = (kept >= 0) & (offered >= 0)
        agrees = both_filled & _agree(other, kept, offered)
        contradicts |= both_filled & ~agrees & ~is_settled
        if part in (Part.POSTAL_CODE, Part.TOWN):
            is_settled |= agrees
        settles = part < fact[name] and part is not Part.DETAIL
        is_confirmed |= agrees if settles else agrees & ~has_earlier_part
        has_earlier_part |= kept >= 0
    return ~contradicts & (is_confirmed | ~has_earlier_part)


def _agree(column: MemberColumn, first: Ints, second: Ints) -> Flags:
    """Compare codes. A street also agrees with a longer form, as `12 Oak` with `12 Oak St`."""
    agrees: Flags = first == second
    if column.role is Role.ADDRESS:
        unsure = np.flatnonzero(~agrees & (first >= 0) & (second >= 0))
        forms = (_forms(column, codes[unsure]).to_pylist() for codes in (first, second))
        agrees[unsure] = [
            one.startswith(f"{another} ") or another.startswith(f"{one} ")
            for one, another in zip(*forms, strict=True)
        ]
    return agrees


def _forms(column: MemberColumn, codes: Ints) -> pa.Array:
    return column.forms.take(pa.array(codes, mask=codes < 0))
