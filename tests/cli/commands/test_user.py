"""`dqs user` and `dqs token`."""

import json
import os
import pty
import subprocess
import sys
from select import select

import pytest

import dqs
from dqs.jobs.session import Session
from dqs.jobs.users import accounts, passwords

PASSWORD = " crème and river "


def has_password(name, password):
    return passwords.matches(password, accounts.find(Session(), name).password_hash)


@pytest.mark.parametrize("saved", ["{}", "{}\n", "{}\r\n", "\ufeff{}\r\n\r\n"])
def test_a_piped_password_loses_its_line_ending_and_nothing_else(run, saved):
    piped = saved.format(PASSWORD).encode()
    result = run("user add ann --role steward --password-stdin", input=piped)
    assert has_password("ann", PASSWORD)
    assert "river" not in result.output


@pytest.mark.parametrize("piped", [b"", PASSWORD.encode("utf-16"), PASSWORD.encode("cp1252")])
def test_a_piped_password_that_cannot_be_read_adds_nobody(run, piped):
    assert "password" in run("user add ann --role steward --password-stdin", 1, input=piped).stderr
    assert dqs.user.list() == []


def test_a_terminal_is_asked_twice_and_shows_no_password():
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "dqs", "user", "add", "ann", "--role", "admin"]
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    shown = b""
    with subprocess.Popen(command, start_new_session=True, **streams) as process:
        os.close(terminal)
        # A prompt's last space comes once the terminal hides what is typed.
        for expected in b"Password: ", b"confirmation: ", b"Added":
            while expected not in shown:
                if not select([keyboard], [], [], 60)[0]:
                    process.kill()
                    pytest.fail(f"It stopped after {shown}")
                shown += os.read(keyboard, 1000)
            if expected != b"Added":
                os.write(keyboard, b"tin lamp river\n")
    os.close(keyboard)
    assert process.returncode == 0
    assert b"river" not in shown
    assert has_password("ann", "tin lamp river")


def test_a_program_gets_no_password_and_its_token_is_printed_alone(run):
    assert "cannot sign in" in run("user add nightly --role operator").stderr
    [secret] = run("token create nightly --label load").stdout.splitlines()
    assert secret.startswith("dqs_")
    assert secret not in run("token list").output + run("token list nightly --json").output
    run("token revoke 1")
    [listed] = json.loads(run("token list --json").stdout)
    assert (listed["user"], listed["label"], bool(listed["revoked_at"])) == (
        "nightly",
        "load",
        True,
    )


def test_users_are_changed_and_listed(run):
    run("user add ann --role Viewer")
    run("user set ANN --role admin")
    assert "--password-stdin" in run("user password ann", 1).stderr
    run("user password ann --password-stdin", input=PASSWORD)
    run("user disable ann")
    [listed] = json.loads(run("user list --json").stdout)
    assert listed.items() >= {"role": "admin", "has_password": True, "disabled": True}.items()
    assert "argon2" not in run("user list").output + run("user list --json").output
    run("user enable ann")
    assert not dqs.user.list()[0].disabled


def test_a_slip_gets_the_nearest_name(run):
    assert "Did you mean 'steward'?" in run("user add ann --role stewart", 1).stderr
    run("user add ann --role steward")
    assert "Did you mean 'ann'?" in run("token create anne", 1).stderr
