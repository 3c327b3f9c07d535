"""Reviewing pairs in the terminal, one key for each."""

import os
import pty
import subprocess
import sys
import termios
import time

import dqs
from dqs.cli.commands.matching import pair_keys


def review(keys):
    """Press the keys in a real terminal, and return all that was shown."""
    keyboard, terminal = pty.openpty()
    command = [
        sys.executable,
        "-m",
        "dqs",
        "pair",
        "review",
        "club",
        "members",
        "pairs.csv",
        "--all",
    ]
    shown = ""
    with subprocess.Popen(command, stdin=terminal, stderr=subprocess.PIPE, text=True) as process:
        for key in keys:
            for line in process.stderr:
                shown += line
                if " left)" in line or "last pair" in line:
                    break
            while termios.tcgetattr(terminal)[3] & termios.ICANON:  # until it waits for a key
                time.sleep(0.01)
            os.write(keyboard, key.encode())
        shown += process.stderr.read()
    os.close(keyboard)
    os.close(terminal)
    return shown


def test_the_review_needs_a_terminal(sheet, run):
    assert "needs a terminal" in run("pair review club members pairs.csv", 1).stderr


def test_keys_decide_undo_and_skip(sheet):
    shown = review("sud q")
    assert "Stored 1 decision" in shown
    log = [(entry.decision, bool(entry.undone_by)) for entry in dqs.pair.list("club", all=True)]
    assert log == [("different", False), ("same", True)]


def test_a_review_shows_only_undecided_pairs_side_by_side(sheet, club):
    dqs.pair.same("club", "members", 3, 4)
    shown = review("q")
    assert "(1 left)" in shown
    assert "Name Marta Quilfeather ~ Marta Quillfeather" in " ".join(shown.split())


def test_only_the_words_that_differ_are_marked():
    row, road = "12 ALDER Row", "12 Alder Rd"
    cells = [pair_keys._with_differences_marked(*texts) for texts in [(row, road), (road, row)]]
    marked = [[cell.plain[span.start : span.end] for span in cell.spans] for cell in cells]
    assert marked == [["Row"], ["Rd"]]
