"""Review in the terminal, one key for each decision."""

import os
import pty
import subprocess
import sys
import termios
import time

from tests.jobs.review.cities import stored_cities


def test_review_by_keys_needs_a_terminal(queue, run):
    assert "needs a terminal" in run("review start kb", 1).stderr


def test_review_by_keys_in_a_terminal(queue):
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "dqs", "review", "start", "kb"]
    with subprocess.Popen(command, stdin=terminal, stderr=subprocess.PIPE, text=True) as process:
        for key in "iuar":
            next(line for line in process.stderr if "Proposed" in line)
            while termios.tcgetattr(terminal)[3] & termios.ICANON:  # until it waits for a key
                time.sleep(0.01)
            os.write(keyboard, key.encode())
        assert "Decided 2" in process.stderr.read()
    os.close(keyboard)
    os.close(terminal)
    assert stored_cities()["Memphis"].kind == "leading"
    assert stored_cities()["Nashvile"].kind == "rejected"
