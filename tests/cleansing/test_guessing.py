import os
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest

import dqs
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Kind, Settings, Value
from dqs.store.bundled import reference

DEPARTMENTS = """Accounting Engineering Marketing Logistics Procurement Research Security Training
Warehouse Facilities""".split()  # noqa: SIM905


def judge_of(values, **settings):
    return Judge(Domain("d", Settings(**settings), tuple(Value(v, Kind.LEADING) for v in values)))


@pytest.mark.parametrize(
    ("typo", "code"),
    [("Tennesee", "TN"), ("Califronia", "CA"), ("Pensylvania", "PA"), ("Ontaro", "ON")],
)
def test_typos_of_states_are_corrected(typo, code):
    [found] = dqs.explain("reference", "us-ca-state", typo)
    assert (found.output, found.status) == (code, "Corrected")
    assert "Applied" in found.steps["Guess"]


@pytest.mark.parametrize(
    ("name", "places"),
    [
        (
            "country",
            "Austria Australia Iceland Ireland Niger Nigeria Iran Gambia Dominica Slovenia",
        ),
        ("country", "South_Sudan Guinea Guinea-Bissau North_Korea Saint_Martin Sint_Maarten"),
        ("us-ca-state-name", "West_Virginia Virginia North_Dakota South_Carolina Kansas Arkansas"),
    ],
)
def test_a_place_taken_out_of_its_list_is_never_changed(name, places):
    domain = reference().domain(name)
    for place in (each.replace("_", " ") for each in places.split()):
        own = [value.text for value in domain.values if place in (value.text, value.target)]
        rest = tuple(value for value in domain.values if value.text not in own)
        assert place in own
        assert [v.output for v in Judge(replace(domain, values=rest)).judge(own)] == own


def test_ten_values_are_enough():
    verdicts = judge_of(DEPARTMENTS).judge(["Enginering", "Marketnig", "Trading", "Legal"])
    assert [v.output for v in verdicts] == ["Engineering", "Marketing", "Trading", "Legal"]


@pytest.mark.parametrize(
    ("values", "cell", "why"),
    [
        (["Margaretta", "Margarette"], "Margarettq", "is as near"),
        (["Route 66"], "Route 68", "number"),
        (["Invoice 1.5 percent"], "Invoice 15 percent", "number"),
        (["Senior C# Developer"], "Senior C++ Developer", "symbol"),
        (["Blood group A+"], "Blood group A-", "symbol"),
        (["Pope Benedict XVI"], "Pope Benedict XVII", "xvi"),
        (["vitamin ab complex"], "vitamin ac complex", "'ac' may be a code"),
        (["Please sign in here"], "Please sign on here", "'on' may be a code"),
        (["Rossi Costruzioni SpA"], "Rossi Costruzioni Srl", "legal form"),
        (["Andina Transportes Ltd"], "Andina Transportes Ltda", "legal form"),
        (["Trichloroethane"], "Trichloroethene", "another form"),
        (["Sodium hypochlorite"], "Sodium hypochloride", "another form"),
        (["Stonington"], "Stonington Jct", "tells two names apart"),
        (["Yazoo City"], "Yazoo Crk", "another word"),
        (["Massachusetts"], "Masachusetts Mtn", "tells two names apart"),
        (["Cleveland"], "Loveland", "real word"),
        (["Falqueto", "Falquetto"], "Falqetto", "another spelling"),
        (["behavior", "behaviour"], "behavour", "another spelling"),
        (["South Dakota"], "North Dakota", "'north'"),
        (["Kavango West"], "Kavango East", "'east'"),
        (["Essential hypertension"], "Essential hypotension", "real word"),
        (["Virginia"], "West Virginia", "tells two names apart"),
        (["Samsung Galaxy Tab Active"], "Samsung Galaxy Tab Active Cover", "tells two names apart"),
        (["Iron Mountain"], "Mountain Iron", "another order"),
        (["Levothyroxine 50mcg"], "Levothyroxine 50mg", "a measure"),
        (["Pipe Fitting BSPT"], "Pipe Fitting BSPP", "'BSPT' may be a code"),
        (["mjohnson@example.com"], "njohnson@example.com", "e-mail"),
        (["john.smith@example.com"], "johnsmith@example.com", "e-mail"),
        (["Zbignew Kowalczynski"], "Zbignew Kowalczynska", "another form"),
        (["Rajesh Krishnan"], "Ramesh Krishnan", "real word"),
        (["Lorazepam 5 mg"], "Lorazepam .5 mg", "number"),
        (['Nylon Rope 12"'], "Nylon Rope 12'", "symbol"),
        (["Polo Shirt Large"], "Polo Shirt XLarge", "prefix"),
        (["polo shirt xxlarge"], "polo shirt xlarge", "code"),
        (["Samsung microSDHC Card"], "Samsung microSDXC Card", "'SDHC' may be a code"),
        (["Seagate SATA Drive"], "Seagate eSATA Drive", "prefix"),
        (["Guyana"], "Guyane", "another form"),
        (["JFK"], "JKF", "code"),
    ],
)
def test_what_is_never_applied(values, cell, why):
    judge = judge_of([*values, *DEPARTMENTS], auto_correct=0, suggest=0, unknown="invalid")
    [verdict] = judge.judge([cell])
    assert (verdict.output, verdict.status) == (cell, "Suggested")
    assert why in judge.guesser.guess([cell])[0][0].veto


def test_a_word_that_says_nothing_in_this_domain_may_be_missing():
    names = [
        f"{year} {kind} World Cup season" for year in range(1990, 2010) for kind in DEPARTMENTS
    ]
    [verdict] = judge_of(names, auto_correct=0).judge(["1999 Security World Cup"])
    assert verdict.output == "1999 Security World Cup season"


def test_crowding_and_rivals_lower_the_confidence_and_a_complete_list_raises_it():
    def confidence(values, **settings):
        return judge_of(["Valdorin", *values], **settings).guesser.guess(["Valdorino"])[0][0][1]

    stems = [f"{a}{b}ndorin" for a in "BCDFGHKLMN" for b in "aeiou"]
    assert confidence(stems + [f"{stem}o" for stem in stems]) < confidence(stems)
    assert confidence([*stems, "Valdoring"]) < confidence(stems)
    assert confidence(stems) < confidence(stems, unknown="invalid")


def test_errors_are_targets_and_invalid_values_are_not():
    values = [("Munich", "leading"), ("Muenchen", "error", "Munich"), ("Atlantis City", "invalid")]
    judge = Judge(Domain("d", values=tuple(Value(v[0], Kind(v[1]), *v[2:]) for v in values)))
    verdicts = judge.judge(["Muenchhen", "Atlantiss City"])
    assert [(v.output, v.status) for v in verdicts] == [
        ("Munich", "Corrected"),
        ("Atlantiss City", "New"),
    ]


def test_the_index_is_built_only_when_a_value_needs_it():
    judge = judge_of(DEPARTMENTS)
    judge.judge(["research", None])
    assert "guesser" not in vars(judge)
    assert judge.judge(["Research " * 120_000])[0].status == "New"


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


def test_other_numbers_further_off_take_nothing_from_a_slip():
    values = tuple(Value(f"{n} Pennsylvania Avenue", Kind.LEADING) for n in range(1, 100))
    [guesses] = Judge(Domain("d", values=values)).guesser.guess(["7 Pennsylvanai Avenue"], 5)
    assert [guess.value.text for guess in guesses] == ["7 Pennsylvania Avenue"]


SURNAMES = ["Waldron", "Chavez", "Kowalczyk", "Schneider", "Nakamura", "Okonkwo", "Bianchi"]
DRUGS = ["Dimethylnitrosamine", "Cabozantinib", "Salicylanilides", "Lemzoparlimab", "Omapatrilat"]


@pytest.mark.parametrize(
    ("values", "cell"),
    [
        (SURNAMES, "Waldrop"),
        (SURNAMES, "Chevez"),
        (SURNAMES, "Kowalczuk"),
        (SURNAMES, "Schnieder"),
        (SURNAMES, "Bianchin"),
        (["Chavez"], "Chevez"),
        ([*SURNAMES, "Anne Marie"], "Annemarie"),
        (["Waldron Street", *DEPARTMENTS], "Waldrop Street"),
        (["Knoll Plumbing", "Baker Plumbing", "Irons Electric"], "Noll Plumbing"),
        (DRUGS, "Diethylnitrosamine"),
        (DRUGS, "Salicylanilide"),
        (["Altera Corporation", "Xilinx Corporation", "Nvidia"], "Alterra Corporation"),
        (["Nyack", "Yonkers", "Albany"], "Noyack"),
    ],
)
def test_a_real_name_beside_a_stored_one_is_not_changed(values, cell):
    assert judge_of(values).judge([cell])[0].output == cell


@pytest.mark.parametrize(
    ("values", "cell", "output"),
    [
        (SURNAMES, "Nakamrua", "Nakamura"),
        (DRUGS, "Cabozatninib", "Cabozantinib"),
        (
            ["Knoll Plumbing", "Baker Plumbing", "Irons Electric"],
            "Knoll Plubming",
            "Knoll Plumbing",
        ),
        (["Cleveland", "Cincinnati", "Toledo", "Akron", "Youngstown"], "Clevland", "Cleveland"),
        (["New York City", *DEPARTMENTS], "New_York_City", "New York City"),
    ],
)
def test_a_plain_slip_in_a_name_is_corrected(values, cell, output):
    assert judge_of(values).judge([cell])[0].output == output


@pytest.mark.parametrize(
    ("values", "threshold"),
    [
        (SURNAMES, 0.99),
        (DRUGS, 0.99),
        (["Шевченко", "Коваленко", "Бондаренко"], 0.99),
        (["नरेन्द्र", "सुरेन्द्र", "प्रियंका"], 0.99),
        (["Houston", "Dallas", "Austin", "Boston", "Denver", "Cleveland", "Portland"], 0.97),
        (DEPARTMENTS, 0.97),
        (["Bridgeport", "Waterbury", "Middletown", "Torrington", "Naugatuck"], 0.97),
    ],
)
def test_a_list_of_names_needs_more_confidence(values, threshold):
    [[guess]] = judge_of(values).guesser.guess([values[0] + "q"])
    assert guess.threshold == threshold


@pytest.mark.parametrize(
    ("cell", "suggestion"),
    [
        ("S. Sudan", "South Sudan"),
        ("S.Sudan", "South Sudan"),
        ("S SUDAN", "South Sudan"),
        ("R. Congo", "Republic of the Congo"),
        ("E. Guinea", "Equatorial Guinea"),
        ("A. Samoa", "American Samoa"),
        ("Virgin Islands, U.K.", None),
        ("Virgin Islands UK", None),
        ("R.S.A.", None),
    ],
)
def test_an_abbreviation_tells_countries_apart(cell, suggestion):
    [explained] = dqs.explain("reference", "country", cell)
    assert (explained.output, explained.suggestion) == (cell, suggestion)


@pytest.mark.parametrize(
    ("value", "cell"),
    [("Vitamin B complex", "Vitamin C complex"), ("Portland, OR", "Portland, ME")],
)
def test_another_abbreviation_is_another_value(value, cell):
    assert judge_of([value, *DEPARTMENTS]).judge([cell])[0].status == "New"


def test_teaching_errors_undoes_no_correction():
    towns = ["TRUMBULL", "NEW HAVEN", "NORTH HAVEN", "STAMFORD", "STRATFORD", "BRIDGEPORT"]
    cells = ["TRUMBUL", "NEWHAVEN", "STAMCORD"]
    errors = {
        "TRUMBULL": ["TRUMBEL", "TRUMBAL", "TRUMBLE", "TRUMBELL", "TURMBUL", "TRUMBIL", "TRUBUL"],
        "NORTH HAVEN": ["NOHAVEN", "N HAVEN"],
        "STAMFORD": ["STAMORD", "STANFORD", "STAMFOD", "STAMFORT"],
        "STRATFORD": ["STATFORD", "STRAFORD"],
    }
    leading = [Value(town, Kind.LEADING) for town in towns]
    taught = [Value(e, Kind.ERROR, town) for town, wrong in errors.items() for e in wrong]
    before = judge_of(towns).judge(cells)
    after = Judge(Domain("d", values=(*leading, *taught))).judge(cells)
    assert [verdict.output for verdict in before] == ["TRUMBULL", "NEW HAVEN", "STAMFORD"]
    assert after == before


@pytest.mark.parametrize("error", ["Bridgepotr", "Brdigeport", "Brdigepota", "Brdigepot"])
def test_an_error_between_a_cell_and_its_value_undoes_no_correction(error):
    towns = [Value(town, Kind.LEADING) for town in ["Bridgeport", *DEPARTMENTS]]
    [before], [after] = (
        Judge(Domain("d", values=(*towns, *taught))).judge(["Brdigepotr"])
        for taught in ([], [Value(error, Kind.ERROR, "Bridgeport")])
    )
    assert before.output == after.output == "Bridgeport"
    assert after.confidence >= before.confidence


def test_a_small_domain_takes_little_memory():
    judge_of(DEPARTMENTS).judge(["Enginering"])  # loads the word lists, which all domains share
    tracemalloc.start()
    judge = judge_of(["Open", "Closed"])
    judge.judge(["Clsoed"])
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert used < 200_000
