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


def blocks(language, text):
    return "".join(re.findall(rf"(?s)```{language}\n(.*?)```", text))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def printed_by(program, code):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "COLUMNS": "110"}
    done = subprocess.run([*program, "-c", code], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    shutil.copytree(ROOT / "examples", "examples")
    if page.name == "tutorial.md":  # its reader has just tried the README, in the same folder
        printed_by(["bash", "-e"], blocks("sh", PAGES[0].read_text("utf-8")))
    printed = printed_by(["bash", "-e"], blocks("sh", text))
    printed_by([sys.executable], blocks("python", text))
    if page.name == "tutorial.md":  # other pages show the output for real tables
        for line in blocks("text", text).splitlines():
            assert line in printed
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            assert anchor in anchors(target), f"{name}#{anchor}"


def test_every_command_has_help_and_is_in_the_reference():
    reference = (ROOT / "docs" / "commands.md").read_text("utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert command.help and f"`dqs {name}" in reference, name
        assert all(parameter.help for parameter in command.params), name
