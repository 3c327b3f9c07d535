"""Guesses for one domain."""

from collections.abc import Mapping, Sequence
from math import inf, log
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing import model, spelling, wording
from dqs.cleansing.guessing.abbreviations import whole_word_differs
from dqs.cleansing.guessing.candidates import CandidateFinder
from dqs.cleansing.guessing.crowding import Crowding
from dqs.cleansing.guessing.evidence import Account
from dqs.cleansing.guessing.forms import LONGEST_CODE, Form, figures_differ, folded, form
from dqs.cleansing.guessing.language import Language
from dqs.cleansing.guessing.rivals import nearest, rival_veto
from dqs.cleansing.guessing.vetoes import code_veto
from dqs.cleansing.values.lexicon import Lexicon
from dqs.knowledge.records import Kind, Value
from dqs.similarity import MAX_EDITS
from dqs.text.word_lists import WordLists, word_lists

LONGEST_GUESSED = 500

_CELLS_AT_ONCE = 4096


class Guess(NamedTuple):
    """A stored value that a cell may mean.

    It is applied at the confidence `threshold`, unless the user has set another. `score` is its
    log odds against the cell being a real value, before any rival is weighed.
    """

    value: Value
    confidence: float
    summary: str
    veto: str | None
    threshold: float
    score: float


class Guesser:
    """Known errors are kept apart from the real values, and say nothing of what those look like.

    Otherwise, teaching one misspelling would change the guesses at all the others.
    """

    def __init__(self, lexicon: Lexicon, complete: bool, lists: WordLists | None = None) -> None:
        self._complete = complete
        stored = sorted(lexicon.values, key=attrgetter("text"))
        real = [value for value in stored if value.kind is not Kind.ERROR]
        errors = [value for value in stored if value.kind is Kind.ERROR]
        self.values = real + errors
        self._groups = [lexicon.group(value) for value in self.values]
        self._real = CandidateFinder([value.text for value in real])
        self._errors = CandidateFinder([value.text for value in errors]) if errors else None
        self.language = Language(self._real.texts, lists or word_lists())
        self._crowding = Crowding(self.language.words, self.language.is_open_ended)

    def group(self, position: int) -> str:
        """The leading value of the stored value at a position."""
        return self._groups[position]

    def guess(
        self, texts: Sequence[str], most: int = 1, nearest_only: bool = False
    ) -> list[list[Guess]]:
        """For each text up to `most` guesses, each from another group, the likeliest first.

        `nearest_only` saves the time of weighing values that are more edits away than another.
        """
        return [
            self.rank(accounts, most)
            for start in range(0, len(texts), _CELLS_AT_ONCE)
            for accounts in self.accounts(texts[start : start + _CELLS_AT_ONCE], nearest_only)
        ]

    def accounts(self, texts: Sequence[str], nearest_only: bool = False) -> list[list[Account]]:
        """For each text, the ways in which stored values could have become it."""
        cells = [form(folded(t), t) if len(t) <= LONGEST_GUESSED else form("") for t in texts]
        candidates = self._real.find(cells)
        group_counts = [len(set(map(self.group, real))) for real in candidates]
        if self._errors:
            for cell, real, errors in zip(cells, candidates, self._errors.find(cells), strict=True):
                real.update(self._nearer_errors(cell, real, errors))
        if nearest_only:
            candidates = list(map(nearest, cells, candidates))
        forms = [*cells, *(value for values in candidates for value in values.values())]
        words = list({word for text in forms for word in text.words})
        surprise = dict(zip(words, self.language.surprises(words), strict=True))
        return [
            self._describe(cell, values, group_count, surprise)
            for cell, values, group_count in zip(cells, candidates, group_counts, strict=True)
        ]

    def rank(
        self, accounts: list[Account], most: int, weights: Mapping[str, float] = model.WEIGHTS
    ) -> list[Guess]:
        """A guess for each of the `most` likeliest groups, from its best account."""
        scored = [(model.score(account.features, weights), account) for account in accounts]
        best: dict[str, tuple[float, Account]] = {}
        for score, account in sorted(scored, key=lambda pair: -pair[0]):
            best.setdefault(self.group(account.position), (score, account))
        chances = model.chances([score for score, _ in best.values()], self._complete)
        return [
            Guess(
                self.values[account.position],
                chance,
                account.summary,
                account.veto or self._rival_veto(account, accounts),
                self._threshold(account),
                score,
            )
            for chance, (score, account) in zip(chances[:most], best.values(), strict=False)
        ]

    def _threshold(self, account: Account) -> float:
        if account.distance is not None and self.language.has_name(account.value.words):
            return model.AUTO_CORRECT_NAMES
        return model.AUTO_CORRECT

    def _nearer_errors(
        self, cell: Form, real: dict[int, Form], errors: dict[int, Form]
    ) -> dict[int, Form]:
        """The known errors that are nearer to the cell than any real value, by their position."""
        fewest = min((OSA.distance(cell.text, value.text) for value in real.values()), default=inf)
        return {
            len(self._real.texts) + position: error
            for position, error in errors.items()
            if OSA.distance(cell.text, error.text) < fewest
        }

    def _is_error(self, position: int) -> bool:
        return position >= len(self._real.texts)

    def _describe(
        self,
        cell: Form,
        candidates: dict[int, Form],
        group_count: int,
        surprise: Mapping[str, float],
    ) -> list[Account]:
        """The accounts of one cell, near which `group_count` groups have real values."""
        accounts = []
        reach = max(MAX_EDITS, len(cell.text) // 3)
        for position, value in candidates.items():
            distance = OSA.distance(cell.text, value.text, score_cutoff=reach)
            is_near = distance <= reach and 2 * distance < max(len(cell.text), len(value.text))
            may_be_misspelt = is_near and not whole_word_differs(cell, value)
            if may_be_misspelt:
                parts = spelling.describe(
                    cell, value, distance, self.language, self._crowding, surprise
                )
                accounts.append(_checked(cell, Account(position, value, *parts, distance)))
            has_several_words = len(cell.words) + len(value.words) > 2
            may_be_reworded = has_several_words and (distance > 1 or not may_be_misspelt)
            if may_be_reworded and (words := wording.describe(cell, value, self.language)):
                accounts.append(_checked(cell, Account(position, value, *words)))
        real = [account for account in accounts if not self._is_error(account.position)]
        fewest_edits = min((a.distance for a in real if a.distance is not None), default=inf)
        for account in accounts:
            kind = "wording" if account.distance is None else "spelling"
            account.features[f"{kind}: candidates"] = log(max(group_count, 1))
            if account.distance is not None and account.distance > fewest_edits:
                # A misspelt word is further from what was meant more often than a mistyped name.
                word = "word" if account.features.get("ordinary word changed") else "name"
                account.features[f"a nearer rival, for a {word}"] = 1
        return self._without_obstructing_errors(accounts) if self._errors else accounts

    def _without_obstructing_errors(self, accounts: list[Account]) -> list[Account]:
        """A known error can strengthen the case for its group, but its veto does not bind it."""
        explained = {self.group(a.position) for a in accounts if not self._is_error(a.position)}
        return [
            a
            for a in accounts
            if not (a.veto and self._is_error(a.position) and self.group(a.position) in explained)
        ]

    def _rival_veto(self, account: Account, accounts: list[Account]) -> str | None:
        group = self.group(account.position)
        for rival in accounts:
            if self.group(rival.position) != group and (veto := rival_veto(account, rival)):
                return veto
        return None


def _checked(cell: Form, account: Account) -> Account:
    """The account with the features and vetoes that hold for misspellings and rewordings alike."""
    value = account.value
    if figures_differ(cell, value):
        kind = "wording" if account.distance is None else "spelling"
        swapped = len(cell.figures) == len(value.figures)
        account.features[f"{kind}: number {'changed' if swapped else 'added or dropped'}"] = 1
        return account._replace(veto="A number or a symbol differs.")
    if min(sum(map(len, cell.words)), sum(map(len, value.words))) <= LONGEST_CODE:
        account.features["code"] = 1
        return account._replace(veto="In a code this short, each character counts.")
    if veto := code_veto(cell, value.written):
        return account._replace(veto=veto)
    if account.distance == 0:
        return account._replace(
            veto="It differs only in case, accents or periods, which count here."
        )
    return account
