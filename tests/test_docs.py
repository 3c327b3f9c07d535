"""The docs' `sh` and `python` blocks run, page by page. `shell` blocks need more than a folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from dqs.cli.main import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(command, words=()):
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*words, name))
    if not hasattr(command, "commands"):
        yield " ".join(words), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    shutil.copytree(ROOT / "examples", "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, program in ("sh", ["bash", "-e"]), ("python", [sys.executable]):
        code = "".join(re.findall(rf"(?s)```{language}\n(.*?)```", text))
        done = subprocess.run(
            [*program, "-c", code], env=os.environ | {"PATH": path}, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link


def test_every_command_has_help_and_is_in_the_reference():
    reference = (ROOT / "docs" / "commands.md").read_text("utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert command.help and f"`dqs {name}" in reference, name
        assert all(parameter.help for parameter in command.params), name
