"""Which rules apply to which kind of table. A rule flags the pairs that may be two things."""

from collections.abc import Callable, Sequence

from dqs.matching.arrays import Flags
from dqs.matching.holding_back import doors, families, items, namesakes, sites
from dqs.matching.holding_back.compared import ComparedPairs
from dqs.matching.holding_back.thin_evidence import rest_on_too_little
from dqs.matching.subject import SubjectKind

Rule = Callable[[ComparedPairs], Flags]

# These pairs do not match by themselves, but a third record that matches both may join them.
_DOUBTS: dict[SubjectKind, Sequence[Rule]] = {
    SubjectKind.PERSON: (
        rest_on_too_little,
        items.share_no_item,
        families.only_one_is_junior,
        families.have_two_like_names,
        families.may_be_a_couple,
        families.are_born_a_generation_apart,
        namesakes.share_only_a_name,
        namesakes.share_no_contact,
    ),
    SubjectKind.SITE: (
        rest_on_too_little,
        items.share_no_item,
        families.only_one_is_junior,
        sites.may_be_branches,
        sites.are_of_a_chain_in_two_towns,
        sites.may_be_sister_firms,
        sites.have_rival_names,
    ),
    SubjectKind.NAMED_THING: (items.share_no_item,),
    SubjectKind.UNNAMED: (
        rest_on_too_little,
        items.share_no_item,
        families.only_one_is_junior,
        items.differ_in_a_serial_number,
        doors.may_be_two_listed_addresses,
    ),
}
# These pairs are not joined by way of a third record either.
_DIFFERENCES: dict[SubjectKind, Sequence[Rule]] = {
    SubjectKind.PERSON: (
        items.differ_in_an_item,
        families.may_be_twins,
        families.differ_in_birth,
        families.differ_in_person,
    ),
    SubjectKind.SITE: (items.differ_in_an_item,),
    SubjectKind.NAMED_THING: (items.differ_in_an_item, items.are_two_variants),
    SubjectKind.UNNAMED: (items.differ_in_an_item,),
}


def are_held_back(compared: ComparedPairs) -> Flags:
    """Tell which pairs may be Possible at most."""
    return _flagged_by_any(_DOUBTS[compared.model.subject.kind], compared)


def are_told_apart(compared: ComparedPairs) -> Flags:
    """Tell which pairs may be Possible at most, and count against any cluster that holds both."""
    return _flagged_by_any(_DIFFERENCES[compared.model.subject.kind], compared)


def _flagged_by_any(rules: Sequence[Rule], compared: ComparedPairs) -> Flags:
    is_flagged = compared.none()
    for rule in rules:
        is_flagged |= rule(compared)
    return is_flagged
