"""Each quick way of working something out, held equal to a slow and obvious twin."""

import re
from collections import Counter
from math import log
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from dqs.cleansing.guessing import comparisons, letter_runs, parsed_text
from dqs.cleansing.guessing.crowding import Crowding
from dqs.cleansing.guessing.domain_words import DomainWords, WordFamiliarity
from dqs.cleansing.guessing.letter_runs import LetterRuns
from dqs.cleansing.guessing.parsed_text import parse, simplify, unshared_words, words_of
from dqs.cleansing.values.codes import closed_up
from dqs.cleansing.values.lexicon import Lexicon
from dqs.knowledge.records import Domain, Kind, Settings, Value
from dqs.similarity import edit_index, name_edits
from dqs.store.bundled import reference
from dqs.text.keys import key, loose_key
from dqs.text.phrases import LETTERS
from dqs.text.tidying import keyboard_signs, tidy
from dqs.text.word_lists import word_lists
from tests.cleansing.guessing.domains import judge_of

texts = st.text("aBcéİß’東ि 1.@&_'-#½ø\u0301", max_size=12)
COUNTRIES = [
    value.text for value in reference().domain("country").values if value.kind is Kind.LEADING
]
CELLS = [
    cell
    for name in COUNTRIES[::3]
    for cell in (
        name[:2] + name[3:],
        name[:-1] + "a",
        f"{name[1:]}e",
        name.replace(" ", ""),
        name.replace("a", "e"),
        f"North {name}",
    )
]


@given(texts)
def test_simplifying_equals_taking_every_step(text):
    spaced = text if "@" in text else parsed_text._PERIOD_BEFORE_WORD.sub(". ", text)
    assert simplify(text) == loose_key(key(spaced))


@given(st.text("aÉİ’‘ß .\t\x01\u0301\u00ad–Ａ", max_size=8), st.booleans())
def test_a_loose_key_equals_taking_every_step(text, case_sensitive):
    lexicon = Lexicon(Domain("town", settings=Settings(case_sensitive=case_sensitive)))
    expected = loose_key(key(closed_up(keyboard_signs(tidy(text))), case_sensitive))
    assert lexicon.loose_key(text) == expected


@given(texts.map(simplify))
def test_parsing_equals_searching_every_text(text):
    words = re.findall(LETTERS, text.replace("'", "").replace("_", " ").replace("&", " and "))
    parsed = parse(text)
    assert parsed.words == words_of(text) == words
    assert parsed.figures == parsed_text._FIGURE.findall(text)
    assert parsed.letters == "".join(words)
    assert parsed_text.phrase_of(text) == " ".join(words)


@given(st.lists(st.lists(st.sampled_from(["a", "ab", "b"]), max_size=4), max_size=12))
def test_sole_differences_equal_leaving_out_every_word(values):
    expected = 0
    for words in {tuple(words) for words in values if len(words) > 1}:
        for position, word in enumerate(words):
            expected += word == "a" and [*words[:position], *words[position + 1 :]] in values
    domain_words = DomainWords([" ".join(words) for words in values], word_lists())
    assert domain_words._count_sole_differences("a") == expected


@settings(max_examples=25)
@given(st.lists(st.text("abé😀", min_size=1, max_size=6), max_size=8))
@example([chr(0x4E00 + number) * 2 for number in range(255)])  # with the space, 8 bits just do
@example([chr(0x4E00 + number) * 2 for number in range(256)])
def test_counting_distinct_windows_equals_counting_each(words):
    padded = f"   {'   '.join(words)}   "
    expected = Counter(padded[start : start + 4] for start in range(len(padded) - 3))
    windows, repeats = letter_runs._distinct_windows(letter_runs.code_points(words, "   ")[0])
    counted = zip(windows.tolist(), repeats.tolist(), strict=True)
    assert {"".join(map(chr, window)): count for window, count in counted} == expected


def slip_features(comparison, domain_words, runs, crowding):
    """The slow twin of `SlipFeatures`, for one comparison in which letters differ."""
    cell, value, distance = comparison.cell, comparison.value, comparison.distance
    edits = name_edits(value.simplified, cell.simplified, distance)
    typed, meant = unshared_words(cell.words, value.words)
    length = max(len("".join(typed)), 1)
    strangeness = runs.strangeness(typed + meant)
    of_typed = sum(strangeness[word] for word in typed)
    of_meant = sum(strangeness[word] for word in meant)
    familiarities = [domain_words.familiarity(word, meant) for word in typed]
    is_ordinary = all(word in domain_words.lists.ordinary for word in meant)
    sign = min(domain_words.coverage, 2) / distance * (WordFamiliarity.UNKNOWN in familiarities)
    rarity = domain_words.rarity
    return Counter(edit.type for edit in edits), {
        "telling length": log(1 + sum(len(word) * rarity(word) for word in value.words)),
        "length of changed words": log(length),
        "several edits": distance > 1,
        "several edits, in an ordinary word": distance > 1 and is_ordinary,
        "edits past two": max(distance - 2, 0),
        "stranger than the value": min(max(of_typed - of_meant, 0), 12 * distance),
        "strangeness per letter": min(of_typed / (length + len(typed)), 5),
        "crowding": sum(crowding.of_edit(edit, length) for edit in edits) / distance,
        "rarest word changed": max(map(rarity, meant), default=0),
        "words split or joined": len(typed) != len(meant),
        "ordinary word changed": is_ordinary,
        "at the start": sum(edit.place == "start" for edit in edits),
        "at the end": sum(edit.place == "end" for edit in edits),
        "rare word": WordFamiliarity.RARE in familiarities,
        "unknown word, in a known domain": sign,
        "unknown word, for an ordinary one": sign * is_ordinary,
    }


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        (COUNTRIES, CELLS),
        # A word that each value has twice has a rarity below 0.
        (
            [f"Club {name} Club" for name in COUNTRIES],
            [f"Club {name} Clb" for name in COUNTRIES],
        ),
    ],
)
def test_the_columns_of_features_equal_measuring_one_slip_at_a_time(values, cells):
    guesser = judge_of(values).guesser
    domain_words = guesser.domain_words
    runs = LetterRuns(list(domain_words.counts))
    crowding = Crowding(domain_words.full_words, domain_words.is_list_of_names)
    checked = 0
    for hypotheses in guesser.hypotheses(cells):
        all_slips = [hypothesis for hypothesis in hypotheses if hypothesis.kind.name == "spelling"]
        for slips in all_slips:
            features, comparison = Counter(slips.features), slips.comparison
            assert comparison.distance == OSA.distance(
                comparison.cell.simplified, comparison.value.simplified
            )
            has_nearer = any(other.comparison.distance < comparison.distance for other in all_slips)
            nearer = features["a nearer rival, for a word"] + features["a nearer rival, for a name"]
            assert nearer == has_nearer
            if features["spacing"]:
                assert "spelling" not in features and "crowding" not in features
                continue
            edit_counts, amounts = slip_features(comparison, domain_words, runs, crowding)
            expected = {name: float(amount) for name, amount in (amounts | edit_counts).items()}
            assert {name: features[name] for name in expected} == pytest.approx(expected)
            checked += 1
    assert checked > 200


def test_many_cells_at_once_get_the_guesses_of_one_cell_at_a_time():
    errors = [Value(f"{name}x", Kind.ERROR, name) for name in COUNTRIES[::6]]
    guesser = judge_of(COUNTRIES, errors).guesser
    cells = [*CELLS[::2], "", CELLS[0], *(f"{error.text}y" for error in errors)]
    with (
        patch.object(comparisons, "_CELLS_AT_ONCE", 50),
        patch.object(edit_index, "_QUERIES_AT_ONCE", 70),
    ):
        together = guesser.guess(cells, most=3)
    assert together == [guesser.guess([cell], most=3)[0] for cell in cells]
