"""Recognising a mistyped domain in an e-mail address, such as `gmial.com`.

Many real domains are one letter from a large provider's: `mail.com`, `ymail.com`, `aon.com`. So
nearness is not enough. Only slips of the fingers count, only in long names, and never in the first
letter.
"""

from collections.abc import Iterator
from functools import cache

_ABROAD = ("co.uk", "ca", "de", "es", "fr", "it")
_ENDINGS_BY_PROVIDER = {
    "bellsouth": ("net",),
    "btinternet": ("com",),
    "comcast": ("net",),
    "earthlink": ("net",),
    "gmail": ("com",),
    "googlemail": ("com",),
    "hotmail": ("com", *_ABROAD),
    "icloud": ("com",),
    "outlook": ("com", *_ABROAD),
    "protonmail": ("com",),
    "sbcglobal": ("net",),
    "verizon": ("net",),
    "yahoo": ("com", *_ABROAD),
}
# These are slips by the rules below, but also words or names that someone may well own.
_NAMES_OF_THEIR_OWN = frozenset(
    {"binternet", "comast", "gail", "gmall", "iloud", "outlock", "scglobal", "verion"}
)
# No top-level domain has one of these names, so they are slips behind any name.
MEANT_BY_ENDING = {
    **dict.fromkeys(["ccom", "cim", "cmo", "comm", "con", "coom", "cpm", "ocm", "vom"], "com"),
    **dict.fromkeys(["nett", "nte"], "net"),
    **dict.fromkeys(["ogr", "orgg"], "org"),
}
# These belong to Cameroon, Colombia, Oman and Niger, so they are slips only behind a provider.
_CUT_ENDINGS = {"com": ("cm", "co", "om"), "net": ("ne",)}
_KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def meant_domain(domain: str) -> str | None:
    """Return the domain that this one is probably a slip for, or None. It is in lower case."""
    name, _, ending = domain.rpartition(".")
    if ending in MEANT_BY_ENDING:
        domain = f"{name}.{MEANT_BY_ENDING[ending]}"
        return provider_by_slip().get(domain, domain)
    return provider_by_slip().get(domain)


@cache
def provider_by_slip() -> dict[str, str]:
    """Map each mistyped domain of a large provider to the right one."""
    providers: dict[str, str] = {}
    for name, endings in _ENDINGS_BY_PROVIDER.items():
        slips = set(_slips(name)) - _NAMES_OF_THEIR_OWN - {name}
        for ending in endings:
            mistyped = [f"{slip}.{ending}" for slip in slips]
            mistyped += [f"{name}.{cut}" for cut in _CUT_ENDINGS.get(ending, ())]
            providers |= dict.fromkeys(mistyped, f"{name}.{ending}")
    return providers


def _slips(name: str) -> Iterator[str]:
    """Give the name with one letter dropped, doubled, swapped, or mixed up with the next key."""
    for position, letter in enumerate(name):
        before, after = name[:position], name[position + 1 :]
        yield before + letter + letter + after
        if position == 0:
            continue
        yield before + after
        yield before[:-1] + letter + before[-1] + after
        yield before + before[-1] + after  # the wrong letter is doubled, as in `yahho`
        for neighbour in _keys_beside(letter):
            yield before + neighbour + after
            yield before + neighbour + letter + after
            yield before + letter + neighbour + after


def _keys_beside(letter: str) -> str:
    [row] = [row for row in _KEYBOARD_ROWS if letter in row]
    left, _, right = row.partition(letter)
    return left[-1:] + right[:1]
