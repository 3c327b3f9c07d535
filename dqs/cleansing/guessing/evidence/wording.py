"""The evidence that a cell is a stored name in other words: more, fewer, shortened or reordered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from rapidfuzz.distance import OSA

from dqs.cleansing.guessing import model
from dqs.cleansing.guessing.abbreviations import (
    has_conflicting_abbreviation,
    is_abbreviation_pair,
    is_customary_pair,
)
from dqs.cleansing.guessing.comparisons import Comparison
from dqs.cleansing.guessing.domain_words import is_english
from dqs.cleansing.guessing.evidence.hypotheses import EvidenceKind, Hypothesis
from dqs.cleansing.guessing.parsed_text import (
    LONGEST_CODE,
    ParsedText,
    unshared_words,
    without_words,
)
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
_FEWEST_SAFE_WORDS = 3  # with fewer, Iron Mountain is not Mountain Iron, nor Guinea Guinea-Bissau
_LETTERS_PER_EDIT = 4  # a misspelt word may have one edit for this many letters


@dataclass(slots=True)
class _Alignment:
    """How a cell's words pair up with a value's. Each dictionary maps typed words to stored."""

    matched: list[str]  # the value's words that have a partner in the cell
    extra: list[str]  # the cell's words that have none
    missing: list[str]  # the value's words that have none
    customary: dict[str, str]  # `st` for `saint`
    misspelt: dict[str, str]
    shortened: dict[str, str]  # any other abbreviation, in either direction
    is_reordered: bool

    @property
    def unmatched(self) -> list[str]:
        return self.extra + self.missing

    @property
    def is_reworded(self) -> bool:
        """Tell whether anything but spelling and fillers differs."""
        return bool(self.unmatched or self.customary or self.shortened or self.is_reordered)


@dataclass(slots=True)
class _Rewording(Hypothesis):
    """How a cell's words differ from a value's."""

    words: _Alignment
    telling: list[str]  # the unmatched words that are not boilerplate


class Wording(EvidenceKind[_Rewording]):
    """Explains a cell by the words that it adds to a value, lacks, shortens or moves."""

    name = "wording"
    features = (
        "wording",
        # The words that the two share.
        "words matched",
        "rarest word matched",
        "no word matched exactly",
        "misspelt words",
        "shortened words",
        "reordered",
        # The words that only one has.
        "all words matched",
        "only boilerplate differs",
        "words added",
        "words replaced",
        "weight dropped",
        "rarest word dropped",
        "value starts the cell",
        "cell starts the value",
        "set apart",
    )

    def propose(self, comparisons: Sequence[Comparison]) -> list[_Rewording]:
        """Explain the comparisons in which some words match and the wording differs."""
        rewordings = []
        for comparison in comparisons:
            has_several_words = len(comparison.cell.words) + len(comparison.value.words) > 2
            is_one_slip = comparison.distance <= 1 and comparison.is_spelt_alike
            if has_several_words and not is_one_slip and (rewording := self._rewording(comparison)):
                rewordings.append(rewording)
        return rewordings

    def measure(self, hypotheses: Sequence[_Rewording]) -> model.Features:
        """Measure the words that the two texts share, and those that only one has."""
        rows = [self._features(rewording) for rewording in hypotheses]
        return {name: np.array([row[name] for row in rows]) for name in self.features}

    def summary(self, hypothesis: _Rewording) -> str:
        """Name the words that were added, dropped, misspelt or shortened."""
        return _summary(hypothesis.words)

    def threshold(self, hypothesis: _Rewording) -> float:
        """Use the default, for names too: another wording is not taken for a nearby name."""
        return model.AUTO_CORRECT

    def _rewording(self, comparison: Comparison) -> _Rewording | None:
        cell, value = comparison.cell, comparison.value
        words = _align(cell, value)
        is_only_misspelt = not words.is_reworded and len(cell.words) == len(value.words)
        if is_only_misspelt or not words.matched:
            return None
        if has_conflicting_abbreviation(cell, words.extra, words.missing):
            return None
        telling = [word for word in words.unmatched if not self.domain_words.is_boilerplate(word)]
        return _Rewording(self, comparison, words, telling)

    def _features(self, rewording: _Rewording) -> dict[str, float]:
        cell, value = rewording.comparison.cell, rewording.comparison.value
        words, telling = rewording.words, rewording.telling
        rarity = self.domain_words.rarity
        inexact_count = len(words.misspelt) + len(words.shortened)
        has_extra, has_missing = bool(words.extra), bool(words.missing)
        return {
            "wording": 1,
            "words matched": log(len(words.matched)),
            "rarest word matched": max(map(rarity, words.matched)),
            "no word matched exactly": float(len(words.matched) == inexact_count),
            "all words matched": float(not (has_extra or has_missing)),
            "only boilerplate differs": float((has_extra or has_missing) and not telling),
            "words added": float(has_extra),
            "words replaced": float(has_extra and has_missing),
            "weight dropped": log(1 + sum(map(rarity, words.missing))),
            "rarest word dropped": max(map(rarity, words.missing), default=0),
            "value starts the cell": float(cell.words[: len(value.words)] == value.words),
            "cell starts the value": float(value.words[: len(cell.words)] == cell.words),
            "set apart": float(has_extra and any(mark in cell.simplified for mark in ",(:")),
            "misspelt words": len(words.misspelt),
            "shortened words": len(words.shortened),
            "reordered": float(words.is_reordered),
        }

    def veto(self, hypothesis: _Rewording) -> str | None:
        """Say why the other wording may name another thing, if it may."""
        words, telling = hypothesis.words, hypothesis.telling
        typed, meant = list(words.misspelt), list(words.misspelt.values())
        if typed and (objection := word_veto(typed, meant, self.domain_words)):
            return objection.sentence
        if words.extra and words.missing:
            return f"{quoted(words.extra[0])} stands for another word, {quoted(words.missing[0])}."
        for pair in words.shortened.items():
            short = min(pair, key=len)
            if len(short) < LONGEST_CODE or is_english(short):
                return f"{quoted(short)} may be a word or a code of its own."
        for word in words.unmatched:
            if word in telling or word in _QUALIFIERS:
                return f"{quoted(word)} may be what tells two names apart."
        if (words.unmatched or words.is_reordered) and len(words.matched) < _FEWEST_SAFE_WORDS:
            return "In so short a name, other words or another order can mean something else."
        return None


def _summary(words: _Alignment) -> str:
    """Tell the user in one sentence how the cell's words differ from the value's."""
    words_by_verb = {
        "adds": words.extra,
        "lacks": words.missing,
        "misspells": words.misspelt,
        "has the longer or shorter form": words.customary | words.shortened,
    }
    clauses = [
        f"{verb} {quoted(' '.join(affected))}"
        for verb, affected in words_by_verb.items()
        if affected
    ]
    if words.is_reordered:
        clauses.append("has another order")
    if not clauses:
        return "It differs only in small words."
    return f"It {' and '.join(clauses)}."


def _align(cell: ParsedText, value: ParsedText) -> _Alignment:
    """Pair up the words of two texts: equal ones first, then ever less certain partners."""
    cell_words = [word for word in cell.words if word not in _FILLERS]
    value_words = [word for word in value.words if word not in _FILLERS]
    extra, missing = unshared_words(cell_words, value_words)
    customary = _take_pairs(extra, missing, is_customary_pair)
    misspelt = _take_pairs(extra, missing, _is_misspelling)
    shortened = _take_pairs(extra, missing, is_abbreviation_pair)
    partners = customary | misspelt | shortened
    matched = without_words(value_words, missing)
    in_cell_order = [partners.get(word, word) for word in without_words(cell_words, extra)]
    return _Alignment(
        matched=matched,
        extra=extra,
        missing=missing,
        customary=customary,
        misspelt=misspelt,
        shortened=shortened,
        is_reordered=in_cell_order != matched,
    )


def _take_pairs(
    extra: list[str], missing: list[str], are_partners: Callable[[str, str], bool]
) -> dict[str, str]:
    """Remove the words that are partners from both lists, and return them as pairs."""
    pairs = {}
    for typed in list(extra):
        for meant in missing:
            if are_partners(typed, meant):
                pairs[typed] = meant
                extra.remove(typed)
                missing.remove(meant)
                break
    return pairs


def _is_misspelling(typed: str, meant: str) -> bool:
    most_edits = min(len(typed), len(meant)) // _LETTERS_PER_EDIT
    return most_edits > 0 and OSA.distance(typed, meant, score_cutoff=most_edits) <= most_edits
