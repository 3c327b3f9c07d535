"""What stewards and programs are told names no flag or command, and says what they can do."""

import html
import io
import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import dqs
from dqs.web import wording
from dqs.web.app import create_app
from tests.web.client import Client

# A flag, a `dqs` command or call, or a keyword argument.
TERMINAL_TALK = re.compile(r"(?<![\w-])--?[a-z]|`dqs[ .]|\b[a-z_]+=")
VALUES = "kbs/geo/domains/state/values"


def text_of(page):
    """Give what a reader sees of a page."""
    return html.unescape(re.sub(r"<[^>]*>", " ", page.text))


def assert_told(text, expected):
    assert expected in text
    assert not TERMINAL_TALK.search(text), text


def workbook(**rows_by_sheet):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in rows_by_sheet.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture(scope="module", autouse=True)
def unpublished(shared_store):
    """The draft `towns`, which has a candidate waiting and has never been published."""
    if "towns" not in [entry.name for entry in dqs.kb.list(store=shared_store)]:
        dqs.kb.create("towns", store=shared_store)
        dqs.domain.create("towns", "town", store=shared_store)
        dqs.domain.create("towns", "founded", type="date", store=shared_store)
        dqs.discover(pd.DataFrame({"t": ["Paris"]}), "towns", {"t": "town"}, store=shared_store)


@pytest.mark.parametrize(
    ("path", "body", "status", "to_steward", "to_program"),
    [
        pytest.param(
            "kbs/reference/domains",
            {"name": "new"},
            409,
            "Make your own copy with the form “New knowledge base”.",
            "Make your own copy with `POST /kbs`.",
            id="editing the built-in knowledge base",
        ),
        pytest.param(
            "kbs/towns/explain",
            {"domain": "town", "value": "x"},
            404,
            "“Publish”",
            "`POST /kbs/towns/publish`",
            id="using what was never published",
        ),
        pytest.param(
            VALUES,
            {"action": "invalid", "values": ["TN"]},
            409,
            "Use “Remove” first",
            "Use the action `remove` first",
            id="giving a value a second kind",
        ),
        pytest.param(
            VALUES,
            {"action": "correct", "values": ["tn", "TN"]},
            409,
            "change that with “Make it lead its group”.",
            "change that with the action `lead`.",
            id="correcting a value to itself",
        ),
        pytest.param(
            VALUES,
            {"action": "add", "values": ["TN", "Alberta"]},
            409,
            "cannot also belong to 'TN'.",
            "join them with the action `merge`.",
            id="a remedy that only the API has",
        ),
        pytest.param(
            VALUES,
            {"action": "remove", "values": ["Ohio"]},
            404,
            "See the list of values.",
            "See the list of values.",
            id="removing what is not there",
        ),
        pytest.param(
            "terms/lookup",
            {"texts": ["x"]},
            422,
            "either “terms”, or “kb” with “domain”.",
            "either `terms`, or `kb` with `domain`.",
            id="options in the cause",
        ),
    ],
)
def test_a_refusal_is_worded_for_its_reader(
    steward, program, path, body, status, to_steward, to_program
):
    assert_told(steward.post(path, status, json=body).json()["error"], to_steward)
    assert_told(program.post(path, status, json=body).json()["error"], to_program)


@pytest.mark.parametrize(
    ("content", "options", "to_steward", "to_program"),
    [
        pytest.param(
            b"s\nOhio\n\xff\n",
            {"encoding": "utf-8"},
            "Give its “Encoding”.",
            "Give its `encoding`.",
            id="a wrong encoding",
        ),
        pytest.param(
            b's,n\nOhio,"Big" Al\n',
            {},
            "give “Quote marks: Ordinary text”.",
            'give `"quotes": false`.',
            id="a stray quote",
        ),
        pytest.param(
            b"s\nOhio\n",
            {"sheet": "Data"},
            "“Sheet” is for Excel workbooks",
            "`sheet` is for Excel workbooks",
            id="a sheet of a text file",
        ),
    ],
)
def test_a_fault_in_a_file_is_worded_for_its_reader(
    steward, program, content, options, to_steward, to_program
):
    id = program.upload(content)
    assert_told(program.cleanse_upload(id, **options)["error"], to_program)
    project = steward.new_project(content)
    steward.post(f"{project}/cleanse", 202, json={"reading": options, "map": {"s": "country"}})
    assert_told(steward.wait_for(project, "cleanse")["error"], to_steward)
    assert_told(program.wait_for(project, "cleanse")["error"], to_program)
    for page in f"/{project}", f"/{project}/progress/cleanse":
        assert_told(text_of(steward.get(page)), to_steward)


def test_a_program_is_told_how_to_avoid_a_column_that_the_result_needs(program):
    id = program.upload(b"s,s_Status\nOhio,x\n")
    assert_told(program.cleanse_upload(id, data_only=False)["error"], 'use `"data_only": true`.')


def test_a_note_is_worded_for_its_reader_even_inside_the_download(steward, program):
    content = workbook(First=[["s"], ["Ohio"]], Second=[["s"], ["Iowa"]])
    page = steward.get(f"/{steward.new_project(content, 'a.xlsx')}")
    assert_told(text_of(page), "Choose another with “Sheet”.")
    id = program.upload(content, "a.xlsx")
    assert_told(" ".join(program.cleanse_upload(id, format="xlsx")["notes"]), "with `sheet`.")
    download = openpyxl.load_workbook(io.BytesIO(program.get(f"uploads/{id}/result").content))
    assert_told(str(list(download.worksheets[-1].values)), "with `sheet`.")


def test_a_note_loses_a_remedy_that_needs_a_terminal(program):
    id = program.upload(b"s,n\nOhio,=SUM(A1)\n")
    [note] = program.cleanse_upload(id)["notes"]
    assert_told(note, "Put an apostrophe before 1 cell")
    assert "turns that off" not in note


def test_an_explanation_names_a_setting_in_words(steward, program):
    ambiguous = {"domain": "founded", "value": "03/04/2020"}
    steps = program.post("kbs/towns@draft/explain", json=ambiguous).json()["steps"]
    assert_told(" ".join(steps.values()), "`locale` would decide.")
    [tried] = steward.post("kbs/towns/domains/founded/try", json={"values": ["03/04/2020"]}).json()
    assert_told(" ".join(tried["after"]["steps"].values()), "“Locale” would decide.")


def test_a_decision_that_cannot_be_made_says_what_is_missing(steward):
    [candidate] = steward.get("kbs/towns/candidates").json()["candidates"]
    body = {"decisions": [{"id": candidate["id"], "action": "synonym"}]}
    [problem] = steward.post("kbs/towns/decisions", 409, json=body).json()["problems"]
    assert_told(problem, "Say which value 'Paris' is the synonym of.")


@pytest.mark.parametrize("action", ["new", None, "placeholder", "invalid", "exclude"])
def test_a_target_is_refused_where_the_decision_has_no_use_for_it(program, action):
    [candidate] = program.get("kbs/towns/candidates").json()["candidates"]
    body = {"decisions": [{"id": candidate["id"], "action": action, "target": "Lyon"}]}
    [problem] = program.post("kbs/towns/decisions", 409, json=body).json()["problems"]
    assert_told(problem, f"the decision {action or 'new'} takes no target. Leave out 'Lyon'")
    assert program.get("kbs/towns/candidates").json()["candidates"] == [candidate]


def test_a_decision_that_clashes_with_the_draft_is_worded_for_its_reader(steward, program):
    [candidate] = steward.get("kbs/towns/candidates").json()["candidates"]
    body = {"decisions": [{"id": candidate["id"], "action": "error", "target": "paris"}]}
    for caller, remedy in (steward, "“Make it lead its group”"), (program, "the action `lead`"):
        [problem] = caller.post("kbs/towns/decisions", 409, json=body).json()["problems"]
        assert_told(problem, remedy)


def test_the_upload_page_names_the_formats_that_are_read(steward):
    assert_told(text_of(steward.get("/projects")), "Excel, Parquet, CSV")


def test_an_error_page_is_worded_for_a_steward(steward):
    page = steward.get("/kbs/reference/changes", 409)
    assert_told(text_of(page), "Make your own copy with the form “New knowledge base”.")


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/projects",
        "/runs",
        "/kbs/geo",
        "/kbs/geo@1",
        "/kbs/towns/changes",
        "/kbs/towns/review",
        "/kbs/towns/rules/town",
        "/kbs/towns/settings/town",
        "/kbs/towns/transfer",
        "/kbs/geo/domains/state",
        "/kbs/geo/rejected/state",
        "/kbs/reference/domains/street",
    ],
)
def test_a_page_names_no_flag_or_command(steward, path):
    assert not TERMINAL_TALK.search(text_of(steward.get(path)))


def test_the_guard_names_no_flag_or_command(shared_service):
    stranger = Client(shared_service)
    assert_told(stranger.get("/", 401).text, "Sign in with the link")
    assert_told(stranger.get("/", 400, headers={"Host": "other.example"}).text, "that name")


def test_the_schema_names_no_flag_or_command():
    schema = str(create_app(None, {}).openapi())
    without_choices = re.sub(r"'enum': \[.*?\]", "", schema)  # an order such as -count is no flag
    assert not TERMINAL_TALK.search(without_choices)


def test_every_field_that_messages_name_is_on_a_page():
    templates = Path(wording.__file__).with_name("templates").rglob("*.html")
    markup = "".join(path.read_text("utf-8") for path in templates)
    assert [label for label in wording._PAGE_FIELDS.values() if label not in markup] == []
