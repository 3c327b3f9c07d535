"""Weighing a match against two strangers and against each rival explanation."""

from dataclasses import dataclass

import numpy as np

from dqs.matching.arrays import Flags, Floats, Levels
from dqs.matching.comparing.levels import Level, levels_of
from dqs.matching.model import MatchModel
from dqs.matching.roles import Role
from dqs.matching.subject import SubjectKind
from dqs.matching.weighing.field_bits import level_bits
from dqs.matching.weighing.rivals import rival_named, shows_sign

_MOST_BITS = 200  # keeps the odds within the range of a float
_MOST_FOR_A_SIMILAR_EMAIL = 2
_AVOIDANCE = 0.1  # relatives have one given name this much less often than strangers do


@dataclass(frozen=True)
class Odds:
    """For each pair, how many times as likely as a match each other explanation is."""

    strangers: Floats
    rivals: dict[str, Floats]

    @property
    def against(self) -> Floats:
        """The odds of all the other explanations together."""
        return np.asarray(sum(self.rivals.values(), self.strangers))


def weigh(model: MatchModel, levels: Levels, bits: Floats) -> Odds:
    """Work out the odds of each explanation from each field's levels and evidence."""
    total = np.clip(model.prior_bits + bits.sum(axis=0), -_MOST_BITS, _MOST_BITS)
    roles = _roles_for_rivals(model)
    unshared_odds = _unshared_odds(model, levels, bits)
    rivals = {}
    for name, prior_bits in model.rival_bits.items():
        rival = rival_named(name, model.subject.kind)
        shared, unshared = np.ones(len(total)), np.ones(len(total))
        for position, role in enumerate(roles):
            share = rival.shares.get(role, 0)
            if role in rival.is_never_alike_in:
                unshared *= np.exp2(-bits[position])
            elif share == 0:
                unshared *= unshared_odds[position]
            elif share < 1:
                shared *= share + (1 - share) * unshared_odds[position]
        if rival.avoids_one_given_name and Role.GIVEN_NAME in roles:
            unshared[_have_one_given_name(roles, levels)] *= _AVOIDANCE
        odds = 2.0**prior_bits * np.maximum(shared, rival.shares_all) * unshared
        rivals[name] = np.where(shows_sign(rival.sign, roles, levels), odds, 0)
    return Odds(strangers=np.exp2(-total), rivals=rivals)


def _have_one_given_name(roles: list[Role], levels: Levels) -> Flags:
    """Tell where the given names are equal. With one e-mail address, so are Bob and Robert."""
    given_levels = levels[roles.index(Role.GIVEN_NAME)]
    has_one_email = (levels_of(levels, roles, Role.EMAIL) == Level.SAME).any(axis=0)
    is_nickname = given_levels == Level.VARIANT
    return np.asarray((given_levels == Level.SAME) | (is_nickname & has_one_email))


def _roles_for_rivals(model: MatchModel) -> list[Role]:
    """Return each field's role. The name of a site is that of an organisation, even if TEXT."""
    roles = [field.role for field in model.fields]
    if model.subject.kind is SubjectKind.SITE:
        for position in model.subject.name_fields:
            roles[position] = Role.ORGANISATION
    return roles


def _unshared_odds(model: MatchModel, levels: Levels, bits: Floats) -> Floats:
    """Return the odds that each field gives in favour of a rival that does not share it.

    Twins have similar names and neighbours similar addresses far more often than strangers do.
    So against a rival, a lookalike counts as a plain difference. E-mail addresses are made from
    names, so those of relatives and namesakes are often similar, and that counts for little.
    """
    different_bits = np.array([[level_bits(field)[Level.DIFFERENT]] for field in model.fields])
    rival_bits = np.where(levels == Level.LOOKALIKE, different_bits, bits)
    for position, field in enumerate(model.fields):
        if field.role is Role.EMAIL:
            is_similar = levels[position] > Level.SAME
            row = rival_bits[position]
            np.minimum(row, _MOST_FOR_A_SIMILAR_EMAIL, out=row, where=is_similar)
    return np.asarray(np.exp2(-rival_bits))
