"""The documented Python functions are real, importable and explicit about their keywords."""

import inspect
import subprocess
import sys
from dataclasses import asdict
from importlib import import_module

import pytest

import dqs
from dqs.freetext.extraction import Extraction
from dqs.freetext.vectors import Vectorizing
from dqs.knowledge.records import Settings

VERBS = {"changes", "cleanse", "discover", "explain", "match", "profile", "revert", "run"}
NOUNS = sorted(set(dqs.__all__) - {"DqsError", "GateError", *VERBS})


def public_functions(module_name):
    module = import_module(module_name)
    return [
        function
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__.startswith(module_name) and not name.startswith("_")
    ]


def keyword_defaults(function):
    return {name: value for name, value in function.__kwdefaults__.items() if name != "store"}


@pytest.mark.parametrize("module", [*NOUNS, "verbs", "spark"])
def test_each_function_is_described_and_names_its_keywords(module):
    if module == "spark":
        pytest.importorskip("pyspark")
    functions = public_functions(f"dqs.{module}")
    assert functions
    for function in functions:
        assert function.__doc__, function
        assert inspect.getfullargspec(function).varkw is None, function


def test_a_new_domain_takes_every_setting_with_its_default():
    assert keyword_defaults(dqs.domain.create) == asdict(Settings())


def test_every_setting_can_be_changed():
    assert keyword_defaults(dqs.domain.set).keys() == asdict(Settings()).keys()


def test_free_text_keywords_have_the_defaults_of_their_engines():
    assert asdict(Extraction()).items() <= keyword_defaults(dqs.terms.extract).items()
    assert asdict(Vectorizing()).items() <= keyword_defaults(dqs.vectors.build).items()


def test_none_resets_a_setting_and_one_not_given_is_kept():
    dqs.kb.create("geo")
    dqs.domain.create("geo", "state", auto_correct=0.9, suggest=0.5)
    dqs.domain.set("geo", "state", auto_correct=None)
    settings = dqs.domain.show("geo", "state")
    assert settings["auto_correct"] is None
    assert settings["suggest"] == 0.5


def test_importing_the_package_loads_no_library_and_still_gives_the_modules():
    code = """
import sys, dqs
assert not {"sqlalchemy", "pandas", "numpy"} & sys.modules.keys()
create = dqs.kb.create
import dqs.kb, dqs.verbs
from dqs.kb import create as imported
assert create is imported and dqs.cleanse is dqs.verbs.cleanse
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
