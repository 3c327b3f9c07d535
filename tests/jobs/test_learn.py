"""Learning from the result of an earlier cleansing."""

from pathlib import Path

import pytest

import dqs
from dqs.jobs.knowledge.learning import LearningResult


def draft():
    """Return the kind and the target of each value in the domain `city`."""
    return {value.text: (value.kind, value.target) for value in dqs.value.list("kb", "city")}


def queued():
    """Return the proposed action and the target of each open candidate."""
    candidates = dqs.review.list("kb")
    return {candidate.value: (candidate.action, candidate.target) for candidate in candidates}


@pytest.fixture
def learn(run):
    """Learn from lines of source, output, status, reason and confidence."""

    def learn(*lines, status=0):
        header = "city_Source,city_Output,city_Status,city_Reason,city_Confidence"
        Path("result.csv").write_text("\n".join([header, *lines, ""]), "utf-8")
        run("kb create kb")
        return run("kb learn kb result.csv", status).stderr

    return learn


def test_learning_from_a_result_of_data_quality_services(run):
    Path("dqs.csv").write_text(
        "Id,city_Source,city_Output,city_Reason,city_Confidence,city_Status\n"
        "1,Nashville,Nashville,Domain value,1,Correct\n"
        "2,Music City,Nashville,Corrected to leading value,1,Corrected\n"
        "3,Memfis,Memphis,Domain value correction,1,Corrected\n"
        "4,Nashvile,Nashville,DQS cleansing,8.9E-01,Corrected\n"
        "5,Knoxvil,Knoxville,DQS cleansing,75%,Auto suggest\n"
        "6,Chatta,Chattanooga,,,Corrected\n"
        "7,Reno,Las Vegas,Corrected by rule 'nv',1,Corrected\n"
        "8,Saint Paul,St. Paul,Term based relation,1,Corrected\n"
        "9,DQS_NULL,DQS_NULL,Domain value,1,Correct\n"
        "9,Gotham,Gotham,New value,0,New\n"
    )
    run("kb create kb")
    run("kb learn kb dqs.csv")
    assert draft() == {
        "Memphis": ("leading", None),
        "Memfis": ("error", "Memphis"),
        "Nashville": ("leading", None),
        "Music City": ("synonym", "Nashville"),
    }
    guesses = dqs.review.list("kb")
    assert {(guess.value, guess.target, guess.confidence) for guess in guesses} == {
        ("Nashvile", "Nashville", 0.89),
        ("Knoxvil", "Knoxville", 0.75),
        ("Chatta", "Chattanooga", 0),
    }


def test_learning_from_a_result_of_dqs(run):
    source = Path(__file__).parents[2] / "examples" / "addresses.csv"
    run(f"cleanse {source} --kb reference --map State=us-ca-state --map Address=street -o out.xlsx")
    run("kb create kb")
    run("kb learn kb out.xlsx --map State=city --map Address=street")
    assert draft()["Alberta"] == ("synonym", "AB") and "NY" in draft()
    assert dqs.value.list("kb", "street") == []
    assert [candidate.value for candidate in dqs.review.list("kb")] == ["Tennesee"]


def test_nothing_is_learnt_from_a_layout_or_a_whole_composite(run):
    Path("out.csv").write_text(
        "d_Source,d_Output,d_Status,d_Reason,p_Source,p_Output,p_Status,p_Reason\n"
        "2 Jan 2024,2024-01-02,Corrected,Standardized,"
        "LA CA,Los Angeles CA,Corrected,city: Corrected to leading value\n"
    )
    run("kb create kb")
    assert dqs.kb.learn("kb", "out.csv") == [
        LearningResult(domain="d", added=0, queued=0, skipped=1, conflicts=[]),
        LearningResult(domain="p", added=0, queued=0, skipped=1, conflicts=[]),
    ]


@pytest.mark.parametrize(
    "name",
    ["Leading Value Fund", "Domain Value Inc", "Golden Rule", "Combination Lock", "O'Hare: East"],
)
@pytest.mark.parametrize("reason", ["Similar to '{}'", "Nearest match is '{}'"])
def test_a_guess_is_reviewed_whatever_value_its_reason_quotes(learn, name, reason):
    learn(f"{name}x,{name},Corrected,{reason.format(name)},0.99")
    assert draft() == {}
    assert queued() == {f"{name}x": ("error", name)}


def test_a_rule_teaches_nothing_whatever_its_name(learn):
    learn("Reno,Vegas,Corrected,Corrected by rule 'similar to leading value',1")
    assert draft() == queued() == {}


@pytest.mark.parametrize(
    "written", [".9500000", '",9500000"', "0.95", '"0,95"', "95%", "95 %", "95", "9.5E-01"]
)
def test_a_confidence_is_read_however_it_is_written(learn, written):
    learn(f"Renno,Reno,Suggested,DQS cleansing,{written}")
    assert dqs.review.list("kb")[0].confidence == 0.95


@pytest.mark.parametrize("status", ["Auto suggest", "AutoSuggest", "auto-suggest", " SUGGESTED"])
def test_each_spelling_of_suggested_is_understood(learn, status):
    learn(f"Renno,Reno,{status},,")
    assert queued() == {"Renno": ("error", "Reno")}


def test_rows_with_an_unknown_status_are_named(learn):
    stderr = learn("Reno,Reno,Correct,,", *["Renno,Reno,Corrigé,,"] * 2, "Elko,Elko,New,,")
    assert "2 rows, as dqs knows no status 'Corrigé'." in stderr
    assert list(draft()) == ["Reno"]


def test_a_result_in_another_language_is_refused(learn):
    stderr = learn("Reno,Reno,Richtig,,", "Renno,Reno,Korrigiert,,", status=1)
    assert "'Korrigiert', 'Richtig'" in stderr
    assert dqs.domain.list("kb") == []


@pytest.mark.parametrize("blank", ["", "DQS_NULL"])
@pytest.mark.parametrize("reason", ["Domain value", "Corrected to leading value", "Placeholder"])
def test_a_stored_correction_to_blank_becomes_a_placeholder(learn, blank, reason):
    learn(f"tbd,{blank},Corrected,{reason},1")
    assert draft() == {"tbd": ("placeholder", None)}


@pytest.mark.parametrize("line", ["tbd,,Corrected,,", "tbd,DQS_NULL,Suggested,DQS cleansing,.7"])
def test_another_correction_to_blank_is_reviewed(learn, line):
    learn(line)
    assert draft() == {}
    assert queued() == {"tbd": ("placeholder", None)}
    dqs.review.approve("kb", all=True)
    assert draft() == {"tbd": ("placeholder", None)}
    dqs.review.undo("kb")
    assert draft() == {}


def test_a_blank_is_never_learnt_as_a_value(learn):
    learn("DQS_NULL,Unknown,Corrected,Domain value,1", "Reno,DQS_NULL,Correct,Domain value,1")
    assert list(draft()) == ["Reno"]
    assert queued() == {}


def test_conflicts_beyond_those_shown_are_counted(learn):
    wrong = [f"Reno,Town {number},Corrected,Known error,1" for number in range(25)]
    assert "5 more in conflict" in learn("Reno,Reno,Correct,Domain value,1", *wrong)
