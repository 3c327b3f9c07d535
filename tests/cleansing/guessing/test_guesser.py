"""What is guessed, how surely, and at what cost."""

import os
import tracemalloc
from pathlib import Path

import pytest

import dqs
from dqs.store.bundled import reference
from tests.cleansing.guessing.domains import DEPARTMENTS, best_guess, judge_of, outputs


@pytest.mark.parametrize(
    ("typo", "code"),
    [("Tennesee", "TN"), ("Califronia", "CA"), ("Pensylvania", "PA"), ("Ontaro", "ON")],
)
def test_typos_of_states_are_corrected(typo, code):
    [explained] = dqs.explain("reference", "us-ca-state", typo)
    assert (explained.output, explained.status) == (code, "Corrected")
    assert "Applied" in explained.steps["Guess"]


def test_ten_values_are_enough():
    cells = ["Enginering", "Marketnig", "Trading", "Legal"]
    assert outputs(judge_of(DEPARTMENTS), cells) == ["Engineering", "Marketing", "Trading", "Legal"]


def test_a_word_that_says_nothing_in_this_domain_may_be_missing():
    names = [
        f"{year} {kind} World Cup season" for year in range(1990, 2010) for kind in DEPARTMENTS
    ]
    [verdict] = judge_of(names, auto_correct=0).judge(["1999 Security World Cup"])
    assert verdict.output == "1999 Security World Cup season"


def test_other_numbers_further_off_take_nothing_from_a_slip():
    judge = judge_of([f"{number} Pennsylvania Avenue" for number in range(1, 100)])
    [guesses] = judge.guesser.guess(["7 Pennsylvanai Avenue"], most=5)
    assert [guess.value.text for guess in guesses] == ["7 Pennsylvania Avenue"]


STEMS = [f"{consonant}{vowel}ndorin" for consonant in "BCDFGHKLMN" for vowel in "aeiou"]


def confidence_in_valdorin(other_values, **settings):
    return best_guess(judge_of(["Valdorin", *other_values], **settings), "Valdorino").confidence


def test_an_edit_that_often_joins_stored_values_lowers_the_confidence():
    crowded = STEMS + [f"{stem}o" for stem in STEMS]
    assert confidence_in_valdorin(crowded) < confidence_in_valdorin(STEMS)


def test_a_rival_lowers_the_confidence():
    assert confidence_in_valdorin([*STEMS, "Valdoring"]) < confidence_in_valdorin(STEMS)


def test_a_complete_list_raises_the_confidence():
    assert confidence_in_valdorin(STEMS) < confidence_in_valdorin(STEMS, unknown="invalid")


def test_explain_shows_the_runners_up(run):
    lines = run("explain reference country Nigera").stdout.splitlines()
    assert "Suggested" in lines[0] and "is as near" in "".join(lines)
    assert {line.split()[1] for line in lines if line.startswith("    ")} >= {"Niger", "Nigeria"}


def test_results_do_not_depend_on_the_hash_seed(spawn):
    names = [value.text for value in reference().domain("country").values if len(value.text) > 4]
    cells = [f'"{cell}"' for name in names for cell in (name[:2] + name[3:], f"North {name}")]
    Path("in.csv").write_text("\n".join(["c", *cells]), "utf-8")
    first, second = (
        spawn(
            "cleanse in.csv --kb reference --map c=country",
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert first.stdout == second.stdout and "Similar to" in first.stdout


def test_the_index_is_built_only_when_a_value_needs_it():
    judge = judge_of(DEPARTMENTS)
    judge.judge(["research", None])
    assert "guesser" not in vars(judge)


def test_a_cell_of_a_megabyte_gets_no_guess():
    [verdict] = judge_of(DEPARTMENTS).judge(["Research " * 120_000])
    assert verdict.status == "New"


def test_a_small_domain_takes_little_memory():
    judge_of(DEPARTMENTS).judge(["Enginering"])  # loads the word lists, which all domains share
    tracemalloc.start()
    judge = judge_of(["Open", "Closed"])
    judge.judge(["Clsoed"])
    bytes_used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert bytes_used < 200_000
