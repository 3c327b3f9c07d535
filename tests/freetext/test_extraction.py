"""Which terms extraction finds, how it spells them, and how it scores them."""

from math import log
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest

import dqs

REPAIRS = Path(__file__).parents[2] / "examples" / "repairs.txt"
TRUCKS = ["The old red truck stopped.", "She sold a red truck, truck parts and a van."]


def extracted(texts, **options):
    """Map each term to its score, in the order of the result."""
    return dict(dqs.terms.extract(texts, **options).to_numpy().tolist())


def test_nouns_and_phrases_are_counted_wherever_they_stand():
    assert list(extracted(REPAIRS, type="both").items()) == [
        ("brake", 3),
        ("model", 3),
        *((term, 2) for term in ("bike", "brake pad", "cargo", "cargo bike", "CB-40", "chain")),
        *((term, 2) for term in ("customer", "model CB-40", "pad", "wheel")),
    ]


def test_by_default_only_nouns_that_occur_twice_are_reported():
    assert extracted(TRUCKS) == {"truck": 3}


def test_a_phrase_also_counts_inside_a_longer_one():
    assert extracted(TRUCKS, type="phrase") == {"red truck": 2}


def test_a_lower_threshold_gives_rarer_phrases():
    phrases = extracted(TRUCKS, type="phrase", threshold=1)
    assert phrases == {"red truck": 2, "old red truck": 1, "truck part": 1}


def test_a_phrase_over_the_maximum_length_is_left_out():
    assert "old red truck" not in extracted(TRUCKS, type="phrase", threshold=1, max_length=2)


def test_tfidf_weighs_frequency_by_the_rarity_among_all_rows():
    texts = ["A dog saw a dog.", "The dog and the cat slept.", "The cat ate.", None]
    assert extracted(texts, score="tfidf") == {"dog": 3 * log(2), "cat": 2 * log(2)}


@pytest.mark.parametrize(
    ("texts", "options", "expected"),
    [
        (["Doors are open. Doors are shut."], {}, {"door": 2}),
        (["Paris is big. Paris is old."], {}, {"Paris": 2}),
        (["Apple grew. Apple fell. I work at Apple."], {}, {"Apple": 3}),
        (
            ["We live in the United States."],
            {"type": "phrase"},
            {"United States": 1},
        ),
        (["I ate an apple at Apple."], {"case_sensitive": True}, {"apple": 1, "Apple": 1}),
        (["Doors have a door."], {"case_sensitive": True}, {"door": 2}),
        (["Москва, МОСКВА и Москва"], {"threshold": 2}, {"Москва": 3}),
        (["Take vitamin C, etc."], {"type": "both"}, {"vitamin": 1, "vitamin C": 1}),
        (["", None, " ?! "], {}, {}),
        ([], {}, {}),
    ],
)
def test_a_term_is_shown_in_its_best_spelling(texts, options, expected):
    assert extracted(texts, **{"threshold": 1} | options) == expected


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Flash the BIOS.", "BIOS is old", "a bios", "UPS", "THE UPS"], {"BIOS": 3, "UPS": 2}),
        (["We left Windows.", "Windows crashed.", "Shut the window."], {"Windows": 2, "window": 1}),
        (["Windows crashed.", "Windows froze."], {"Windows": 2}),
        (["Windows are dirty.", "Windows are open."], {"window": 2}),
        (["We met on Teams.", "Teams is slow.", "Both teams met."], {"Teams": 2, "team": 1}),
        (["It is in SIMS now.", "a sim"], {"SIMS": 1, "sim": 1}),
        (["He is from Wales.", "She met Bill Gates."], {"Wales": 1, "Bill": 1, "Gates": 1}),
    ],
)
def test_a_name_or_an_acronym_is_no_plural(texts, expected):
    assert extracted(texts, threshold=1) == expected


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["THE DOORS ARE OPEN", "a door"], {"door": 2}),
        (["He says the Doors are open.", "Doors shut.", "a door"], {"door": 3}),
        (["It is open\nDoors are shut", "Open: Doors", "a door, a door"], {"door": 4}),
        (["We saw it on Side Panels", "a panel"], {"panel": 2}),
        (["He has a Mac.", "She sells Macs."], {"Mac": 2}),
    ],
)
def test_a_capital_for_another_reason_makes_no_name(texts, expected):
    assert extracted(texts) == expected


def test_a_name_is_kept_where_case_matters():
    texts = ["Windows crashed.", "I like Windows.", "Windows are open.", "Shut the windows."]
    assert extracted(texts, case_sensitive=True) == {"Windows": 2, "window": 2}


def test_a_name_and_its_look_alike_each_count_their_own_rows():
    texts = ["I run Windows by the window.", "I like Windows.", "A window, a window.", "No.", "No."]
    expected = {"window": 3 * log(5 / 2), "Windows": 2 * log(5 / 2)}
    assert extracted(texts, score="tfidf") == expected


def test_a_name_never_seen_in_the_singular_stays_whole():
    texts = ["We like United States.", "It is in the United States.", "in the united states"]
    assert extracted(texts, type="phrase") == {"United States": 3}


def test_names_with_signs_are_terms():
    texts = ["We write C++ and C# on .NET.", "C# or C/C++? Ask about .NET and the net."]
    assert extracted(texts) == {".NET": 2, "C#": 2, "C++": 2}


def test_an_exclusion_holds_with_a_hyphen_and_that_of_a_name_spares_the_word():
    texts = ["A hard-disk, a window, C++ and C#", "We like Windows."]
    terms = extracted(texts, threshold=1, exclude=["hard disk", "Windows", "C", "C#"])
    assert terms == {"window": 1, "C++": 1}


def test_an_exclusion_removes_its_plural_and_its_phrases(run, records):
    run("kb create kb")
    run("exclusion add kb Model unused")
    run("exclusion remove kb unused")
    run("kb publish kb")
    Path("more.txt").write_text("pads\ncargo bike\n")
    rows = records(
        f"terms extract {REPAIRS} --type both --kb kb --exclude more.txt --term-column T"
    )
    assert [row["T"] for row in rows] == "brake bike cargo CB-40 chain customer wheel".split()  # noqa: SIM905


def test_exclusions_survive_export_and_import(any_store, run):
    published = publish_exclusions(run)
    dqs.kb.export("kb", "out")
    dqs.kb.import_("out", name="copy")
    assert dqs.kb.publish("copy").content_hash == published.content_hash


def test_a_removed_exclusion_shows_in_the_diff_and_leaves_the_list(any_store, run):
    publish_exclusions(run)
    dqs.exclusion.remove("kb", "café")
    assert [(change.action, change.name) for change in dqs.kb.diff("kb")] == [("removed", "Café")]
    assert dqs.exclusion.list("kb") == ["model"]


def publish_exclusions(run):
    run("kb create kb")
    run("exclusion import kb -", input="Term\nmodel\nMODEL\nCafé\n")
    return dqs.kb.publish("kb")


def test_batches_do_not_matter():
    texts = REPAIRS.read_text().splitlines() * 3
    texts += ["I run Windows by the window.", "Windows crashed.", "Windows are open."]
    options = {"type": "both", "score": "tfidf", "threshold": 1}
    whole = dqs.terms.extract(texts, **options)
    with patch("dqs.jobs.text.texts._TEXT_BYTES", 30):
        pd.testing.assert_frame_equal(dqs.terms.extract(texts[::-1], **options), whole)
