"""Guesses for one domain."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import log
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing import model, spelling, wording
from dqs.cleansing.guessing.crowding import Crowding
from dqs.cleansing.guessing.evidence import LONGEST_CODE, Account, code_veto, figures_differ
from dqs.cleansing.guessing.far import FarIndex
from dqs.cleansing.guessing.forms import Form, folded, form
from dqs.cleansing.guessing.language import Language
from dqs.cleansing.guessing.near import REACH, NearIndex
from dqs.cleansing.lexicon import Lexicon
from dqs.errors import quoted
from dqs.knowledge.records import Kind, Value

LONGEST_GUESSED = 500

_NEAR_CANDIDATES = 8
_FAR_CANDIDATES = 5
_SHORTEST_FAR = 5
_CELLS_AT_ONCE = 4096


class Guess(NamedTuple):
    """`threshold` is the confidence at which it is applied, unless the user has set another."""

    value: Value
    confidence: float
    summary: str
    veto: str | None
    threshold: float = model.AUTO_CORRECT


class Guesser:
    def __init__(self, lexicon: Lexicon, complete: bool) -> None:
        self._lexicon, self._complete = lexicon, complete
        self.values = sorted(lexicon.values, key=attrgetter("text"))
        self._texts = [folded(value.text) for value in self.values]
        self._near = NearIndex(self._texts)
        self._crowding = Crowding(self._texts, self.group, self._near)
        pairs = zip(self._texts, self.values, strict=True)
        self._language = Language([text for text, value in pairs if value.kind is not Kind.ERROR])

    @cached_property
    def _far(self) -> FarIndex:
        return FarIndex(self._texts)

    def group(self, position: int) -> str:
        return self._lexicon.group(self.values[position])

    def guess(self, texts: Sequence[str], most: int = 1) -> list[list[Guess]]:
        """For each text up to `most` guesses, each from another group, the likeliest first."""
        return [
            self.rank(accounts)[:most]
            for start in range(0, len(texts), _CELLS_AT_ONCE)
            for accounts in self.accounts(texts[start : start + _CELLS_AT_ONCE])
        ]

    def accounts(self, texts: Sequence[str]) -> list[list[Account]]:
        cells = [form(folded(text) if len(text) <= LONGEST_GUESSED else "") for text in texts]
        return self._accounts(cells, self._candidates(cells))

    def spelling_scores(self, wanted: Mapping[str, Sequence[str]]) -> dict[str, dict[str, float]]:
        """For each text, the log odds that it is a misspelling of each of these stored values."""
        positions = {value.text: position for position, value in enumerate(self.values)}
        candidates = [
            {positions[v]: form(self._texts[positions[v]]) for v in values if v in positions}
            for values in wanted.values()
        ]
        found = self._accounts([form(folded(text)) for text in wanted], candidates)
        return {
            text: {self.values[a.position].text: model.score(a.features) for a in own if a.distance}
            for text, own in zip(wanted, found, strict=True)
        }

    def _accounts(
        self, cells: list[Form], candidates: list[dict[int, Form]]
    ) -> list[list[Account]]:
        forms = [*cells, *(value for found in candidates for value in found.values())]
        words = list({word for each in forms for word in each.words})
        surprise = dict(zip(words, self._language.surprises(words), strict=True))
        return [
            self._describe(cell, found, surprise)
            for cell, found in zip(cells, candidates, strict=True)
        ]

    def rank(
        self, accounts: list[Account], weights: Mapping[str, float] = model.WEIGHTS
    ) -> list[Guess]:
        scored = [(model.score(account.features, weights), account) for account in accounts]
        best: dict[str, tuple[float, Account]] = {}
        for score, account in sorted(scored, key=lambda pair: -pair[0]):
            best.setdefault(self.group(account.position), (score, account))
        chances = model.chances([score for score, _ in best.values()], self._complete)
        return [
            Guess(self.values[a.position], chance, a.summary, a.veto or self._tie(a, accounts))
            for chance, (_, a) in zip(chances, best.values(), strict=True)
        ]

    def _candidates(self, cells: list[Form]) -> list[dict[int, Form]]:
        candidates: list[dict[int, Form]] = []
        unsettled = []
        near = self._near.search([cell.text for cell in cells], _NEAR_CANDIDATES)
        for cell, found in zip(cells, near, strict=True):
            forms = {position: form(self._texts[position]) for _, position in found if cell.words}
            renumbered = {at for at, value in forms.items() if figures_differ(cell, value)}
            if any(edits <= 1 and at not in renumbered for edits, at in found if forms):
                # Beside one slip, another number and a further edit are no rival.
                for at in renumbered.intersection(at for edits, at in found if edits > 1):
                    del forms[at]
            elif len(cell.text) >= _SHORTEST_FAR:
                unsettled.append((cell.text, forms))
            candidates.append(forms)
        if unsettled:
            far = self._far.search([text for text, _ in unsettled], _FAR_CANDIDATES)
            for (_, forms), positions in zip(unsettled, far, strict=True):
                forms.update((position, form(self._texts[position])) for position in positions)
        return candidates

    def _describe(
        self, cell: Form, candidates: dict[int, Form], surprise: Mapping[str, float]
    ) -> list[Account]:
        accounts = []
        reach = max(REACH, len(cell.text) // 3)
        for position, value in candidates.items():
            distance = OSA.distance(cell.text, value.text, score_cutoff=reach)
            if distance <= reach and 2 * distance < max(len(cell.text), len(value.text)):
                parts = spelling.describe(
                    cell, value, distance, self._language, self._crowding, surprise
                )
                accounts.append(self._account(cell, value, Account(position, *parts, distance)))
            several = len(cell.words) + len(value.words) > 2 and distance > 1
            if several and (words := wording.describe(cell, value, self._language)):
                accounts.append(self._account(cell, value, Account(position, *words)))
        for account in accounts:
            kind = "wording" if account.distance is None else "spelling"
            account.features[f"{kind}: candidates"] = log(len(candidates))
        return accounts

    def _account(self, cell: Form, value: Form, account: Account) -> Account:
        """Add what holds for any account of these two."""
        if figures_differ(cell, value):
            kind = "wording" if account.distance is None else "spelling"
            swapped = len(cell.figures) == len(value.figures)
            account.features[f"{kind}: number {'changed' if swapped else 'added or dropped'}"] = 1
            return account._replace(veto="A number or a symbol differs.")
        if min(sum(map(len, cell.words)), sum(map(len, value.words))) <= LONGEST_CODE:
            account.features["code"] = 1
            return account._replace(veto="In a code this short, each character counts.")
        if veto := code_veto(cell, self.values[account.position].text):
            return account._replace(veto=veto)
        if account.distance == 0:
            return account._replace(
                veto="It differs only in case, accents or periods, which count here."
            )
        return account

    def _tie(self, account: Account, accounts: list[Account]) -> str | None:
        own = self.group(account.position)
        for other in accounts:
            if account.distance is None:
                tied = other.features == account.features
            else:
                tied = other.distance is not None and other.distance <= account.distance
            if tied and self.group(other.position) != own:
                return f"{quoted(self.values[other.position].text)} is as near."
        return None
