"""What holds for the arguments of every command."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer
from typer.testing import CliRunner

import dqs
from dqs.cli.main import app, main
from tests.test_docs import commands


def test_no_option_of_any_command_keeps_only_its_last_value():
    for name, command in commands(typer.main.get_command(app)):
        for option in command.params:
            if option.param_type_name != "option" or option.multiple:
                continue
            if option.secondary_opts:
                twice = [option.opts[0], option.secondary_opts[0]]
            elif option.is_flag:
                continue
            else:
                twice = [option.opts[0], "1", option.opts[-1], "2"]
            result = CliRunner().invoke(app, [*name.split(), *twice])
            assert result.exit_code == 2, (name, twice)
            assert option.opts[0] in result.stderr and "more than once" in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "--store a.db --store b.db kb create kb",
        "--store a.db kb create kb --store b.db",
        "kb create kb --store=a.db --store postgresql://me:hunter22@localhost/crm",
    ],
)
def test_two_stores_are_refused_and_not_shown(run, line):
    stderr = run(line, 2).stderr
    assert "--store" in stderr
    assert "hunter22" not in stderr
    assert list(Path().iterdir()) == []


def test_an_option_may_be_repeated_with_the_same_value(run):
    run("--store a.db kb create kb --store a.db --description x --description x")
    assert dqs.kb.show("kb", store="a.db").description == "x"


def test_a_value_that_looks_like_an_option_is_no_repeat(geo, run):
    run("domain set geo state --description --description")
    run("value add geo state -- --store --header")
    assert dqs.explain("geo@draft", "state", "--header")[0].output == "--store"


def test_a_setting_cannot_be_both_set_and_reset(geo, run):
    assert "both" in run("domain set geo state --format upper --reset format", 2).stderr


def test_arguments_are_not_expanded_on_windows(geo, monkeypatch):
    monkeypatch.setenv("word", "expanded")
    monkeypatch.setattr(sys, "argv", ["dqs", "value", "add", "geo", "state", "*", "Pa$word", "~"])
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("dqs.cli.main.exit_on_stop_signals", lambda: None)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    with pytest.raises(SystemExit, match="0"):
        main()
    assert {value.text for value in dqs.value.list("geo", "state")} >= {"*", "Pa$word", "~"}
