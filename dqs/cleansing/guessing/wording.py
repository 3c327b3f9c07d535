"""The account that a cell is a stored name in other words: more, fewer, shortened or reordered."""

from collections.abc import Callable
from math import log
from typing import NamedTuple

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing.abbreviations import contradicts, is_abbreviation
from dqs.cleansing.guessing.evidence import Evidence
from dqs.cleansing.guessing.forms import LONGEST_CODE, Form, unshared
from dqs.cleansing.guessing.language import Language, is_english
from dqs.cleansing.guessing.vetoes import word_veto
from dqs.errors import quoted

_FILLERS = frozenset(["the", "of", "and"])
# Words whose whole job is to tell one thing from its namesake.
_QUALIFIERS = frozenset(
    """north south east west northern southern eastern western northeast northwest southeast
    southwest central upper lower new old great greater little left right junior senior jr sr men
    mens women womens boys girls male female youth under over non not no without anti un ex former
    vice deputy assistant first second third pro plus max mini""".split()  # noqa: SIM905
)
_CUSTOMARY = frozenset(
    frozenset(pair.split(":"))
    for pair in """n:north s:south e:east w:west no:north so:south st:saint ste:sainte mt:mount
    ft:fort pt:point is:islands is:island rep:republic st:street rd:road ave:avenue dr:drive
    co:company co:county corp:corporation inc:incorporated ltd:limited univ:university ctr:center
    dept:department intl:international natl:national""".split()  # noqa: SIM905
)
_FEWEST_SAFE_WORDS = 3  # with fewer, Iron Mountain is not Mountain Iron, nor Guinea Guinea-Bissau


class _Alignment(NamedTuple):
    """`matched` holds the value's words that have a partner; the pairs are typed word to meant."""

    matched: list[str]
    extra: list[str]
    missing: list[str]
    customary: dict[str, str]
    misspelt: dict[str, str]
    shortened: dict[str, str]
    reordered: bool


def describe(cell: Form, value: Form, language: Language) -> Evidence | None:
    """None where no word matches, words are merely misspelt, or an abbreviation rules it out."""
    words = _align(cell, value)
    matched, extra, missing, customary, misspelt, shortened, reordered = words
    reworded = extra or missing or customary or shortened or reordered
    if not matched or not (reworded or len(cell.words) != len(value.words)):
        return None
    if contradicts(cell, extra, missing):
        return None
    telling = [word for word in extra + missing if not language.is_boilerplate(word)]
    features = {
        "wording": 1,
        "words matched": log(len(matched)),
        "rarest word matched": max(map(language.rarity, matched)),
        "no word matched exactly": float(len(matched) == len(misspelt) + len(shortened)),
        "all words matched": float(not (extra or missing)),
        "only boilerplate differs": float(bool(extra or missing) and not telling),
        "words added": float(bool(extra)),
        "words replaced": float(bool(extra and missing)),
        "weight dropped": log(1 + sum(map(language.rarity, missing))),
        "rarest word dropped": max(map(language.rarity, missing), default=0),
        "value starts the cell": float(cell.words[: len(value.words)] == value.words),
        "cell starts the value": float(value.words[: len(cell.words)] == cell.words),
        "set apart": float(bool(extra) and any(mark in cell.text for mark in ",(:")),
        "misspelt words": len(misspelt),
        "shortened words": len(shortened),
        "reordered": float(reordered),
    }
    parts = {
        "adds": extra,
        "lacks": missing,
        "misspells": misspelt,
        "has the longer or shorter form": customary | shortened,
    }
    said = [f"{verb} {quoted(' '.join(each))}" for verb, each in parts.items() if each]
    said += ["has another order"] * reordered
    summary = f"It {' and '.join(said) or 'differs only in small words'}."
    return Evidence(features, summary, _veto(words, telling, language))


def _align(cell: Form, value: Form) -> _Alignment:
    typed, meant = ([w for w in each.words if w not in _FILLERS] for each in (cell, value))
    extra, missing = unshared(typed, meant)
    customary, misspelt, shortened = (
        _pair(extra, missing, fits) for fits in (_is_customary, _is_misspelling, is_abbreviation)
    )
    partner = customary | misspelt | shortened
    matched = unshared(meant, missing)[0]
    order = [partner.get(word, word) for word in unshared(typed, extra)[0]]
    return _Alignment(matched, extra, missing, customary, misspelt, shortened, order != matched)


def _veto(words: _Alignment, telling: list[str], language: Language) -> str | None:
    matched, extra, missing, _, misspelt, shortened, reordered = words
    if wrong := word_veto(list(misspelt), list(misspelt.values()), language):
        return wrong[1]
    if extra and missing:
        return f"{quoted(extra[0])} stands for another word, {quoted(missing[0])}."
    for pair in shortened.items():
        short = min(pair, key=len)
        if len(short) < LONGEST_CODE or is_english(short):
            return f"{quoted(short)} may be a word or a code of its own."
    for word in extra + missing:
        if word in telling or word in _QUALIFIERS:
            return f"{quoted(word)} may be what tells two names apart."
    if (extra or missing or reordered) and len(matched) < _FEWEST_SAFE_WORDS:
        return "In so short a name, other words or another order can mean something else."
    return None


def _pair(extra: list[str], missing: list[str], fits: Callable[[str, str], bool]) -> dict[str, str]:
    """Take the words that fit each other out of both lists."""
    pairs = {}
    for word in list(extra):
        for other in missing:
            if fits(word, other):
                pairs[word] = other
                extra.remove(word)
                missing.remove(other)
                break
    return pairs


def _is_customary(word: str, other: str) -> bool:
    return word[0] == other[0] and frozenset((word, other)) in _CUSTOMARY


def _is_misspelling(word: str, other: str) -> bool:
    reach = min(len(word), len(other)) // 4
    return reach > 0 and OSA.distance(word, other, score_cutoff=reach) <= reach
