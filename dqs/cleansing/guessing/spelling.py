"""The account that a cell is a stored value with slips of typing or spelling."""

from collections.abc import Mapping
from math import log

from dqs.cleansing.guessing import vetoes
from dqs.cleansing.guessing.crowding import Crowding
from dqs.cleansing.guessing.evidence import Evidence
from dqs.cleansing.guessing.forms import Form, unshared
from dqs.cleansing.guessing.language import Language, Standing
from dqs.errors import counted
from dqs.similarity import name_edits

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
    """The evidence that slips made the value into the cell. `surprise` is that of each word."""
    if "".join(cell.words) == "".join(value.words):
        return _describe_spacing(cell, value, language)
    slips = name_edits(value.text, cell.text, distance)
    typed, meant = unshared(cell.words, value.words)
    is_ordinary = all(word in language.lists.ordinary for word in meant)
    changed = max(sum(map(len, typed)), 1)
    strangeness = sum(surprise[word] for word in typed)
    gain = strangeness - sum(surprise[word] for word in meant)
    standings = [language.standing(word, meant) for word in typed]
    known = min(language.coverage, _MOST_COVERAGE) if Standing.UNKNOWN in standings else 0
    limit = _MOST_SURPRISE * distance
    kinds = [slip.type for slip in slips]
    features = {
        "spelling": 1,
        "telling length": log(1 + sum(len(word) * language.rarity(word) for word in value.words)),
        "length of changed words": log(changed),
        "several edits": float(distance > 1),
        "several edits, in an ordinary word": float(distance > 1 and is_ordinary),
        "edits past two": max(distance - 2, 0),
        "stranger than the value": min(max(gain, 0), limit),
        "strangeness per letter": min(strangeness / (changed + len(typed)), _MOST_PER_LETTER),
        "crowding": sum(crowding.by_edit(slip, changed) for slip in slips) / len(slips),
        "rarest word changed": max(map(language.rarity, meant), default=0),
        "words split or joined": float(len(typed) != len(meant)),
        "ordinary word changed": float(is_ordinary),
        "at the start": sum(slip.place == "start" for slip in slips),
        "at the end": sum(slip.place == "end" for slip in slips),
        "rare word": float(Standing.RARE in standings),
        # Where the word list knows nearly all of a domain, it would know a real newcomer too.
        "unknown word, in a known domain": known / distance,
        "unknown word, for an ordinary one": is_ordinary * known / distance,
        **{kind: kinds.count(kind) for kind in kinds},
    }
    veto = None
    if objection := vetoes.word_veto(*vetoes.without_links(typed, meant, value), language):
        feature, veto = objection
        features[feature] = 1
        features["vetoed, with unknown words"] = log(1 + standings.count(Standing.UNKNOWN))
    elif vetoes.is_too_different(typed, meant, distance):
        veto = "So much differs that it may be another word."
    elif vetoes.may_be_another_name(cell, value, kinds, gain, language):
        veto = "It looks as much like a real name as the stored value does."
    summary = f"It differs by {counted(distance, 'edit')}: {', '.join(dict.fromkeys(kinds))}."
    return Evidence(features, summary, veto)


def _describe_spacing(cell: Form, value: Form, language: Language) -> Evidence:
    """Among people, `Annemarie` and `Anne Marie` are two names, though `NEWHAVEN` is a slip."""
    veto = None
    if language.is_open_ended and all(map(language.lists.is_name, cell.words)):
        veto = "It is a real name as it stands, so it may be what was meant."
    features = {"spacing": 1, "spacing: length": log(len(cell.text))}
    return Evidence(features, "It differs only in spaces or punctuation.", veto)
