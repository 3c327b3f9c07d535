from math import log
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest

import dqs
from dqs.freetext import lexicon

REPAIRS = Path(__file__).parents[2] / "examples" / "repairs.txt"


def extracted(texts, **options):
    return dict(dqs.terms.extract(texts, **options).to_numpy().tolist())


@pytest.mark.parametrize(
    ("word", "single"),
    [
        ("mice", "mouse"),
        ("Stories", "Story"),
        ("glass", "glass"),
        ("CPUs", "CPU"),
        ("news", "news"),
        ("detectors", "detector"),
        ("smartphones", "smartphone"),
        ("lens", "lens"),
        ("AIDS", "AIDS"),
        ("BIOS", "BIOS"),
        ("UPS", "UPS"),
        ("PICK-UPS", "PICK-UP"),
        ("cola", "cola"),
    ],
)
def test_singulars(word, single):
    assert lexicon.singular(word) == single


def test_nouns_and_phrases_are_counted_wherever_they_stand():
    assert list(extracted(REPAIRS, type="both").items()) == [
        ("brake", 3),
        ("model", 3),
        *((term, 2) for term in ("bike", "brake pad", "cargo", "cargo bike", "CB-40", "chain")),
        *((term, 2) for term in ("customer", "model CB-40", "pad", "wheel")),
    ]


def test_types_threshold_and_length():
    texts = ["The old red truck stopped.", "She sold a red truck, truck parts and a van."]
    assert extracted(texts) == {"truck": 3}
    assert extracted(texts, type="phrase") == {"red truck": 2}
    phrases = extracted(texts, type="phrase", threshold=1)
    assert phrases == {"red truck": 2, "old red truck": 1, "truck part": 1}
    assert "old red truck" not in extracted(texts, type="phrase", threshold=1, max_length=2)


def test_tfidf():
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
def test_spellings(texts, options, expected):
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
    found = extracted(texts, threshold=1, exclude=["hard disk", "Windows", "C", "C#"])
    assert found == {"window": 1, "C++": 1}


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


def test_exclusions_are_published_compared_and_exported(any_store, run):
    run("kb create kb")
    run("exclusion import kb -", input="Term\nmodel\nMODEL\nCafé\n")
    published = dqs.kb.publish("kb")
    dqs.kb.export("kb", "out")
    dqs.kb.import_("out", name="copy")
    assert dqs.kb.publish("copy").content_hash == published.content_hash
    dqs.exclusion.remove("kb", "café")
    assert [(c.action, c.name) for c in dqs.kb.diff("kb")] == [("removed", "Café")]
    assert dqs.exclusion.list("kb") == ["model"]


def test_a_database_gives_texts_and_exclusions_and_takes_terms(database, run):
    database.rows(
        "CREATE TABLE notes (id INTEGER, note TEXT)",
        "INSERT INTO notes VALUES (1, 'The door and the wall'), (2, NULL), (3, 'A wall, a door')",
    )
    lists = f"--exclude {database.url} --exclude-table skip --exclude-column word"
    database.rows(
        "CREATE TABLE skip (id INTEGER, word TEXT)", "INSERT INTO skip VALUES (1, 'wall')"
    )
    run(f"terms extract {database.url} --table notes --column note {lists} --to-table found")
    assert database.rows("SELECT * FROM found") == [("door", 2)]


def test_batches_do_not_matter():
    texts = REPAIRS.read_text().splitlines() * 3
    texts += ["I run Windows by the window.", "Windows crashed.", "Windows are open."]
    options = {"type": "both", "score": "tfidf", "threshold": 1}
    whole = dqs.terms.extract(texts, **options)
    with patch("dqs.jobs.text.texts._TEXT_BYTES", 30):
        pd.testing.assert_frame_equal(dqs.terms.extract(texts[::-1], **options), whole)


def test_a_table_needs_its_column_named(run):
    Path("in.csv").write_text("id,note\n1,a door\n")
    assert "--column. in.csv has id, note." in run("terms extract in.csv", 1).stderr
