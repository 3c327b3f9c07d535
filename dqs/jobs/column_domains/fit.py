"""Deciding whether a column clearly belongs to a domain, so that dqs may suggest that domain.

A suggested domain is often accepted unread, so a wrong one damages a whole column: `No` becomes
Norway. The evidence must come from the cells. A heading that names the domain only lowers the bar.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from math import log10
from string import ascii_uppercase
from typing import NamedTuple

from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status, Step, Verdict
from dqs.english.lexicon import spells_a_word
from dqs.jobs.column_domains.contents import content_of
from dqs.jobs.column_domains.headings import heading_names_domain
from dqs.knowledge.records import Domain, Kind
from dqs.profiling.counts import Counts
from dqs.profiling.records import Content
from dqs.profiling.seeming_types import seeming_type
from dqs.text.keys import key
from dqs.text.phrases import PhraseFinder

Cells = Mapping[str, int]  # how often each text stands in the column

# Shares of a column that the domain must recognise. Real columns are dirty, hence the low ones.
_SOME, _MOST, _NEARLY_ALL = 0.25, 0.5, 0.95
# Evidence is in powers of ten against a coincidence. Enough is three names, eight codes of
# states, or eighteen of countries, since over a third of all pairs of letters are a country's code.
_ENOUGH_EVIDENCE = 7.5
_EVIDENCE_OF_A_NAME = 3
_LONGEST_CODE = 3
# Of two domains that know the cells, the one that writes them as they are is ahead by this.
_BONUS_FOR_NO_CHANGE = 0.05
# Of two that accept the same cells, such as phones with a `+`, the one without a region is ahead.
_BONUS_FOR_NO_REGION = 0.001
# Without a heading's help, a domain must know most cells. So it can be ruled out by this many.
_TRIAL_CELLS = 16

# `French` is as often a nationality, a cuisine or a school subject, so such names prove nothing.
_DOMAINS_WITH_DOUBTFUL_NAMES = ("language", "language-code")
_CODE_THAT_IS_AN_EVERYDAY_NAME = "usa"  # it does not show that a column is meant to hold codes
# Rules that let any of these pass say too little to tell one column from another.
_ORDINARY_CELLS = ("Smith", "SMITH", "smith", "Main Office", "No", "NO", "7", "12.5", "2024-03-04")


class ColumnSample(NamedTuple):
    """A column's heading, and some of its cells."""

    heading: str
    cells: Cells


class Fit(NamedTuple):
    """A domain that fits a column, and the share of the column's cells that it recognises.

    `rejected_share` is the share that its type or rules find fault with and cannot mend.
    The strength ranks fits: first by whether the heading names the domain, and then by a score.
    """

    domain: str
    share: float
    rejected_share: float
    strength: tuple[bool, float]


class DomainFit:
    """Tests columns against one domain: by its values, its rules or type, and its relations."""

    def __init__(self, domain: Domain, judge: Judge) -> None:
        self._domain = domain
        self._judge = judge
        self._has_list = any(value.kind is Kind.LEADING for value in domain.values)

    def fit(self, heading: str, cells: Cells) -> Fit | None:
        """Return how well the domain fits a column, or None if it does not clearly fit."""
        named = heading_names_domain(heading, self._domain)
        if not cells or not (named or self._passes_trial(cells)):
            return None
        verdicts = self._verdicts(list(cells))
        cells = {cell: cells[cell] for cell in verdicts}
        if not cells:
            return None
        share_by_values = self._by_values(cells, verdicts, named)
        share = max(
            share_by_values,
            self._by_rules(cells, verdicts, named),
            self._by_relations(cells, named),
        )
        if not share or not self._looks_right(heading, cells):
            return None
        score = share
        if share_by_values:
            score += _BONUS_FOR_NO_CHANGE * share_of(_listed_as_they_are(verdicts), cells)
        if self._domain.settings.region is None:
            score += _BONUS_FOR_NO_REGION
        rejected_share = share_of(_rejected(verdicts), cells)
        return Fit(self._domain.name, share, rejected_share, strength=(named, score))

    def _looks_right(self, heading: str, cells: Cells) -> bool:
        """The type for addresses can read `12 oz` too, so its cells must also look like some."""
        if content_of(self._domain) is not Content.ADDRESS:
            return True
        return seeming_type(heading, Counts.of_mapping(cells)).name is Content.ADDRESS

    def _passes_trial(self, cells: Cells) -> bool:
        """Whether a few cells, taken from all over the column, leave the domain a chance."""
        texts = list(cells)
        commonest = max(texts, key=cells.__getitem__)
        trial = [commonest, *texts[:: len(texts) // _TRIAL_CELLS + 1]]
        if self._domain.relations and any(map(self._terms.find, trial)):
            return True
        if self._has_list and _listed(self._verdicts(trial)):
            return True
        telling = [cell for cell in trial if not _is_code(cell)]
        if not (telling and self._judge.has_checks and self._rules_are_strict):
            return False
        return bool(_passing(self._verdicts(telling)))

    def _verdicts(self, cells: Sequence[str]) -> dict[str, Verdict]:
        """Judge the cells without guessing, and leave out those that are placeholders."""
        verdicts = zip(cells, self._judge.judge(cells, guessing=False), strict=True)
        return {cell: verdict for cell, verdict in verdicts if verdict.output}

    def _by_values(self, cells: Cells, verdicts: Mapping[str, Verdict], named: bool) -> float:
        """The share of cells that are listed values, or 0 where that may be a coincidence."""
        listed = _listed(verdicts)
        share = share_of(listed, cells)
        names = {verdicts[cell].output for cell in listed if not _is_code(cell)}
        if not named:
            clear = self._is_no_coincidence(cells, listed, len(names))
        elif names:
            clear = share >= _SOME
        elif any(map(str.isdecimal, listed)):
            clear = share >= _NEARLY_ALL  # many small numbers are some country's code
        elif all(spells_a_word(cell.upper()) for cell in listed):
            clear = share == 1 and all(map(str.isupper, listed))  # not `No`, nor ON beside OFF
        else:
            clear = share > _MOST
        return share if clear else 0

    def _is_no_coincidence(self, cells: Cells, listed: list[str], name_count: int) -> bool:
        """Whether so many cells are listed values that no heading is needed to believe it."""
        # A few common values can carry the share of rows: New York, in a column of cities.
        lesser_share = min(share_of(listed, cells), len(listed) / len(cells))
        of_names = _EVIDENCE_OF_A_NAME * name_count
        if self._domain.name in _DOMAINS_WITH_DOUBTFUL_NAMES:
            of_names = 0
        of_codes = sum(self._evidence_of_codes.get(cell, 0) for cell in listed)
        if of_names >= _ENOUGH_EVIDENCE and lesser_share > _MOST:
            return True
        return of_names + of_codes >= _ENOUGH_EVIDENCE and lesser_share >= _NEARLY_ALL

    def _by_rules(self, cells: Cells, verdicts: Mapping[str, Verdict], named: bool) -> float:
        """The share of cells that pass the rules and the type, or 0 where that proves little."""
        if not self._judge.has_checks:
            return 0
        passing = _passing(verdicts)
        share = share_of(passing, cells)
        if named:
            return share if share >= _MOST else 0
        # Five digits are as often an id as a ZIP code.
        telling = [cell for cell in passing if not _is_code(cell)]
        clear = share >= _MOST and share_of(telling, cells) >= _SOME and self._rules_are_strict
        return share if clear else 0

    def _by_relations(self, cells: Cells, named: bool) -> float:
        """The share of cells that have a related term after their first word, unlike `Dr Smith`."""
        if not self._domain.relations:
            return 0
        holding = []
        replacements = set()
        for cell in cells:
            if terms := [match.key for match in self._terms.find(cell) if match.start]:
                holding.append(cell)
                replacements.add(self._replacements[terms[-1]])
        share = share_of(holding, cells)
        # One term alone may be something else: `Hartford, CT` has no Court.
        clear = share >= _SOME if named else share >= _MOST and len(replacements) > 1
        return share if clear else 0

    @cached_property
    def _evidence_of_codes(self) -> dict[str, float]:
        """Weigh each short code of the domain. The more codes it has, the less each one tells."""
        texts = (value.text for value in self._domain.values)
        codes = [text for text in texts if text.isalpha() and _is_code(text)]
        of_length = Counter(map(len, codes))
        return {
            code: min(
                log10(len(ascii_uppercase) ** len(code) / of_length[len(code)]), _EVIDENCE_OF_A_NAME
            )
            for code in codes
            if len(code) > 1 and not _is_word_of_three_letters(code)
        }

    @cached_property
    def _rules_are_strict(self) -> bool:
        verdicts = self._judge.judge(_ORDINARY_CELLS, guessing=False)
        return all(verdict.status is Status.INVALID for verdict in verdicts)

    @cached_property
    def _replacements(self) -> dict[str, str]:
        return {key(relation.term): relation.replacement for relation in self._domain.relations}

    @cached_property
    def _terms(self) -> PhraseFinder:
        return PhraseFinder(self._replacements)


def _listed(verdicts: Mapping[str, Verdict]) -> list[str]:
    """Return the cells that are in the domain's list, and are not invalid."""
    return [
        cell
        for cell, verdict in verdicts.items()
        if verdict.step in (Step.STORED, Step.LOOSE, Step.RELATION)
        and verdict.status is not Status.INVALID
    ]


def _passing(verdicts: Mapping[str, Verdict]) -> list[str]:
    """Return the cells that the domain has no doubt about."""
    doubtful = Status.INVALID, Status.SUGGESTED
    return [cell for cell, verdict in verdicts.items() if verdict.status not in doubtful]


def _rejected(verdicts: Mapping[str, Verdict]) -> list[str]:
    """Return the cells that break the type or a rule, and for which nothing is suggested."""
    return [
        cell
        for cell, verdict in verdicts.items()
        if verdict.status is Status.INVALID
        and verdict.step is Step.RULES
        and not verdict.suggestion
    ]


def _listed_as_they_are(verdicts: Mapping[str, Verdict]) -> list[str]:
    telling = [cell for cell in _listed(verdicts) if key(cell) != _CODE_THAT_IS_AN_EVERYDAY_NAME]
    return [cell for cell in telling if key(verdicts[cell].output or "") == key(cell)]


def _is_word_of_three_letters(code: str) -> bool:
    """`ALL`, `TOP` and `CUP` are currencies, but a column of them is far likelier to hold words."""
    return len(code) == _LONGEST_CODE and spells_a_word(code.upper())


def share_of(some: Collection[str], cells: Cells) -> float:
    """Return the share of a column's rows that hold one of these texts."""
    return sum(cells[cell] for cell in some) / sum(cells.values())


def _is_code(cell: str) -> bool:
    """Whether it is a bare number or a few letters, which columns of any kind may hold."""
    return cell.isdecimal() or sum(map(str.isalnum, cell)) <= _LONGEST_CODE
