"""No text below the faces spells a flag or a command, since not every reader has a terminal.

Such a text is built from `Option` and `Command` instead, which each face words in its own way.
"""

import ast
import re
from pathlib import Path

import pytest
import typer

import dqs
from dqs.cli.main import app

PACKAGE = Path(dqs.__file__).parent
# The command line speaks for itself, and messages.py is where flags and commands are put together.
MAY_SPELL_THEM = (PACKAGE / "cli", PACKAGE / "messages.py")

COMMANDS = "|".join(typer.main.get_command(app).commands)
FLAG_OR_COMMAND = re.compile(rf"(?<![\w-])--[a-z]| --$|(?<!\S)-o\b|\bdqs ({COMMANDS})\b|`dqs ")


def texts_with_a_flag_or_command(source):
    """Return the offending strings in Python source, leaving out its docstrings."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node for node in nodes if isinstance(node, ast.Constant)]
    texts = [node.value for node in constants if node not in docstrings]
    return [text for text in texts if isinstance(text, str) and FLAG_OR_COMMAND.search(text)]


@pytest.mark.parametrize(
    "source",
    ["'Confirm with --yes.'", "f'Give --{name}.'", "f'Run dqs kb publish {kb}'", "'Use -o FILE.'"],
)
def test_a_flag_or_command_is_noticed(source):
    assert texts_with_a_flag_or_command(f"raise InputError({source})")


def test_no_text_below_the_faces_spells_a_flag_or_command():
    offences = {}
    for path in PACKAGE.rglob("*.py"):
        if any(path.is_relative_to(place) for place in MAY_SPELL_THEM):
            continue
        if texts := texts_with_a_flag_or_command(path.read_text("utf-8")):
            offences[str(path.relative_to(PACKAGE))] = texts
    assert offences == {}
