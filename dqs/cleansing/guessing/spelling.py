"""The account that a cell is a stored value with slips of typing or spelling."""

from collections import Counter
from collections.abc import Mapping
from math import log

from dqs.cleansing.guessing.crowding import Crowding
from dqs.cleansing.guessing.edits import edits
from dqs.cleansing.guessing.evidence import Evidence, word_veto
from dqs.cleansing.guessing.forms import Form, unshared
from dqs.cleansing.guessing.language import Language, Standing
from dqs.errors import counted

# One word in 7 unknown. Trusting the word list further lowered precision on learners' English: a
# cell is then surely misspelt, but not surely a misspelling of the nearest word.
_MOST_COVERAGE = 2
_MOST_PER_LETTER = 5
_MOST_SURPRISE = 12  # for each edit; past this a word is simply impossible


def describe(
    cell: Form,
    value: Form,
    distance: int,
    language: Language,
    crowding: Crowding,
    surprise: Mapping[str, float],
) -> Evidence:
    if "".join(cell.words) == "".join(value.words):
        features = {"spacing": 1, "spacing: length": log(len(cell.text))}
        return Evidence(features, "It differs only in spaces or punctuation.", None)
    length = len(cell.text)
    slips = edits(value.text, cell.text, distance)
    typed, meant = unshared(cell.words, value.words)
    changed = max(sum(map(len, typed)), 1)
    strangeness = sum(surprise[word] for word in typed)
    gain = strangeness - sum(surprise[word] for word in meant)
    standings = [language.standing(word) for word in typed]
    known = min(language.coverage, _MOST_COVERAGE) if Standing.UNKNOWN in standings else 0
    limit = _MOST_SURPRISE * distance
    kinds = Counter(slip.kind for slip in slips)
    features = {
        "spelling": 1,
        "telling length": log(1 + sum(len(word) * language.rarity(word) for word in value.words)),
        "length of changed words": log(changed),
        "several edits": float(distance > 1),
        "edits past two": max(distance - 2, 0),
        "stranger than the value": min(max(gain, 0), limit),
        "strangeness per letter": min(strangeness / (changed + len(typed)), _MOST_PER_LETTER),
        "crowding": crowding.within(distance, length),
        "crowding by these edits": sum(crowding.by_edit(s, length) for s in slips) / len(slips),
        "at the start": sum(slip.place == "start" for slip in slips),
        "at the end": sum(slip.place == "end" for slip in slips),
        "rare word": float(Standing.RARE in standings),
        # Where the word list knows nearly all of a domain, it would know a real newcomer too.
        "unknown word, in a known domain": known / distance,
        **kinds,
    }
    veto = None
    if found := word_veto(typed, meant, language):
        features[found[0]], veto = 1, found[1]
        features["vetoed, with unknown words"] = log(1 + standings.count(Standing.UNKNOWN))
    summary = f"It differs by {counted(distance, 'edit')}: {', '.join(kinds)}."
    return Evidence(features, summary, veto)
