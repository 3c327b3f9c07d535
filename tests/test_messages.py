import pickle

import pytest

from dqs.cli.terminal.wording import COMMAND_LINE
from dqs.errors import InputError
from dqs.messages import Command, Message, Option, Remedy, worded
from dqs.web.wording import PAGES

COPY = Command("kb create", ("mine",), (Option("from_", "reference"),))
READ_ONLY = InputError("It is read-only.", remedy=Remedy("Copy it with ", COPY, "."))


def test_python_is_told_the_call():
    assert str(READ_ONLY) == (
        "It is read-only. Copy it with `dqs.kb.create('mine', from_='reference')`."
    )


def test_the_command_line_is_told_the_command():
    assert worded(READ_ONLY.message, COMMAND_LINE) == (
        "It is read-only. Copy it with `dqs kb create mine --from reference`."
    )


def test_a_steward_is_told_the_form():
    assert worded(READ_ONLY.message, PAGES) == (
        "It is read-only. Copy it with the form “New knowledge base”."
    )


def test_the_service_leaves_out_a_remedy_that_needs_a_terminal():
    remedy = Remedy("Confirm with ", Option("yes", True), ".")
    refusal = InputError("It would be lost.", remedy=remedy)
    assert worded(refusal.message, PAGES) == "It would be lost."


def test_an_inner_remedy_is_left_out_alone():
    remedy = Remedy("Rename it", Remedy(", or use ", Option("replace", True)), ".")
    assert worded(remedy, PAGES) == "Rename it."


@pytest.mark.parametrize(
    ("option", "flag", "keyword"),
    [
        (Option("auto_correct"), "--auto-correct", "auto_correct="),
        (Option("yes", True), "--yes", "yes=True"),
        (Option("leading", False), "--no-leading", "leading=False"),
        (Option("as_", "new"), "--as new", "as_='new'"),
    ],
)
def test_an_option_is_a_flag_or_a_keyword(option, flag, keyword):
    message = Message("Use ", option)
    assert (worded(message, COMMAND_LINE), message) == (f"Use {flag}", f"Use {keyword}")


def test_an_error_keeps_its_parts_between_processes():
    copy = pickle.loads(pickle.dumps(READ_ONLY))
    assert worded(copy.message, COMMAND_LINE) == worded(READ_ONLY.message, COMMAND_LINE)
