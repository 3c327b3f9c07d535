"""When another group has nearly as good a claim to a cell, so that a person must choose."""

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing.evidence import Account
from dqs.cleansing.guessing.forms import Form
from dqs.errors import quoted
from dqs.similarity import MAX_EDITS, name_edits

# The edits that lie between two accepted spellings of one word or name.
_VARIATIONS = frozenset(["like sound", "missing vowel", "extra vowel", "doubled", "undoubled"])


def rival_veto(account: Account, rival: Account) -> str | None:
    """Why the rival, which is of another group, keeps the account from being applied."""
    if account.distance is None:
        is_tied = rival.features == account.features
    else:
        is_tied = rival.distance is not None and rival.distance <= account.distance
    if is_tied:
        return f"{quoted(rival.value.written)} is as near."
    are_misspellings = account.distance is not None and rival.distance is not None
    if are_misspellings and _are_variants(account.value.text, rival.value.text):
        name = quoted(rival.value.written)
        return f"{name} is nearly as near, and may be another spelling of the same."
    return None


def nearest(cell: Form, candidates: dict[int, Form]) -> dict[int, Form]:
    """The candidates that are the fewest edits away, and those that could veto one of them."""
    distances = {at: OSA.distance(cell.text, value.text) for at, value in candidates.items()}
    fewest = min(distances.values(), default=0)
    if fewest > MAX_EDITS:
        return candidates
    texts = [candidates[at].text for at in candidates if distances[at] == fewest]
    return {
        at: value
        for at, value in candidates.items()
        if distances[at] == fewest or any(_are_variants(text, value.text) for text in texts)
    }


def _are_variants(first: str, second: str) -> bool:
    """`behavior` and `behaviour`, `Falqueto` and `Falquetto`. Who mistypes one may mean either."""
    if OSA.distance(first, second, score_cutoff=1) != 1:
        return False
    [edit] = name_edits(first, second, 1)
    return edit.type in _VARIATIONS and edit.place == "middle"
