"""Recognising the codes of US states and Canadian provinces, in an address or in a list."""

from collections.abc import Set

from dqs.valuetypes.addresses.words import STATE_CODES

_ANY_CODE = "|".join(sorted(STATE_CODES)).upper()

# A regular expression for the code that ends an address: `ALBANY, NY` or `ALBANY NY 12207`.
STATE_ENDING_AN_ADDRESS = rf"(?<=, )(?:{_ANY_CODE})$|\b(?:{_ANY_CODE})(?=,? \d{{5}}(?:-\d{{4}})?$)"

_CODES_THAT_ARE_EVERYDAY_INITIALS = frozenset(["id", "la", "ne", "ok"])


def has_most_states(codes: Set[str]) -> bool:
    """Whether these lower-case codes include more than half of the states and provinces."""
    return len(codes & STATE_CODES) > len(STATE_CODES) / 2


def is_state_when_dotted(code: str) -> bool:
    """Whether a code with periods still means its state. `T.X.` does, and `L.A.` does not."""
    return code not in _CODES_THAT_ARE_EVERYDAY_INITIALS
