"""Users and their tokens, in the store."""

import os
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest

import dqs
from dqs.errors import ConflictError, InputError, NotFoundError
from dqs.jobs.session import Session
from dqs.jobs.users import accounts, passwords, sign_ins
from dqs.store import stamps
from dqs.store.accounts.credentials import digest

PASSWORD = "tin lamp river"


def sign_in(name):
    return sign_ins.start(Session(), accounts.find(Session(), name))


def is_signed_in(secret):
    return sign_ins.holder_of_sign_in(Session(), digest(secret)) is not None


def works(token):
    return sign_ins.holder_of_token(Session(), digest(token.secret)) is not None


def test_a_users_life(any_store):
    assert dqs.user.list() == []
    added = dqs.user.add("Zoë Peña", role="viewer", password=PASSWORD)
    assert dqs.user.list() == [added]
    token = dqs.token.create("ZOË PEÑA", label="nightly")
    first = sign_in("zoë peña")

    assert dqs.user.set("Zoë Peña", role="steward").role == "steward"
    assert is_signed_in(first) and works(token)

    dqs.user.password("Zoë Peña", "another good one")
    second = sign_in("Zoë Peña")
    assert not is_signed_in(first) and is_signed_in(second) and works(token)

    dqs.user.disable("Zoë Peña")
    assert sign_in("Zoë Peña") is None
    with pytest.raises(ConflictError, match="disabled"):
        dqs.token.create("Zoë Peña")

    dqs.user.enable("Zoë Peña")
    assert not is_signed_in(second) and not works(token)
    assert is_signed_in(sign_in("Zoë Peña"))


def test_two_admins_cannot_remove_each_other_at_once(any_store):
    for name in "ann", "bob":
        dqs.user.add(name, role="admin")
    with ThreadPoolExecutor(2) as pool:
        tries = [
            pool.submit(accounts.disable, Session(), "ann", keep_an_admin=True),
            pool.submit(accounts.set_role, Session(), "bob", "viewer", keep_an_admin=True),
        ]
    [refusal] = [each.exception() for each in tries if each.exception()]
    assert "last admin" in str(refusal)


def test_a_program_does_not_replace_the_last_admin_who_can_sign_in():
    dqs.user.add("ann", role="admin", password=PASSWORD)
    dqs.user.add("robot", role="admin")
    with pytest.raises(ConflictError, match="last admin"):
        accounts.disable(Session(), "ann", keep_an_admin=True)
    assert accounts.disable(Session(), "robot", keep_an_admin=True).disabled


def test_revoking_ends_one_token_only():
    dqs.user.add("ann", role="viewer")
    first, second = dqs.token.create("ann"), dqs.token.create("ann")
    assert dqs.token.revoke(first.id).revoked_at is not None
    assert not works(first) and works(second)
    with pytest.raises(NotFoundError, match="no token 99"):
        dqs.token.revoke(99)


def test_a_sign_in_expires(monkeypatch):
    dqs.user.add("ann", role="viewer", password=PASSWORD)
    secret = sign_in("ann")
    later = stamps.now() + sign_ins.LIFETIME + timedelta(seconds=1)
    monkeypatch.setattr("dqs.store.stamps.now", lambda: later)
    assert not is_signed_in(secret)


def test_a_password_that_was_changed_while_it_was_checked_signs_nobody_in():
    dqs.user.add("ann", role="viewer", password=PASSWORD)
    checked = accounts.find(Session(), "ann")
    dqs.user.password("ann", "another good one")
    assert sign_ins.start(Session(), checked) is None


def test_the_store_holds_no_secret():
    dqs.user.add("ann", role="viewer", password=PASSWORD)
    token = dqs.token.create("ann")
    secrets = PASSWORD, token.secret, sign_in("ann")
    stored = Path(os.environ["DQS_STORE"]).read_bytes()
    assert b"$argon2id$" in stored
    assert not any(secret.encode() in stored for secret in secrets)
    assert token.secret not in repr(token)


@pytest.mark.parametrize(
    "name", ["O'Brien", "ann.lee@example.org", "Иван", "山田 太郎", "राम", "nightly-load_2"]
)
def test_names_that_people_have_are_taken_as_they_are(name):
    assert dqs.user.add(f" {name} ", role="viewer").name == name


@pytest.mark.parametrize(
    "name",
    ["", "x" * 65, "..", "a/b", "<b>", "=1+1", "a\u200bnn", "ann\u3164", "a\u202eb", "a\ud800"],
)
def test_other_names_are_refused(name):
    with pytest.raises(InputError, match="name"):
        dqs.user.add(name, role="viewer")


@pytest.mark.parametrize("name", ["the service", "The  Service", "the-service", "thе service"])
def test_nobody_is_called_as_the_service_is(name):
    with pytest.raises(InputError, match="kept"):
        dqs.user.add(name, role="viewer")


@pytest.mark.parametrize(
    "name", ["PAOLO", "ｐａｏｌｏ", "pаolo", "Pa0lo", "paoIo", "Paólo", "pao.lo"]
)
def test_a_name_that_looks_like_anothers_is_refused(name):
    dqs.user.add("paolo", role="viewer")
    with pytest.raises(ConflictError, match="'paolo'"):
        dqs.user.add(name, role="viewer")


@pytest.mark.parametrize(
    "password",
    [
        "",
        "short",
        "xyzw" * 65,
        "Password123",
        "12345678",
        "aaaaaaab",
        "Ann.Smith",
        "two\nlines here",
    ],
)
def test_a_bad_password_is_refused_and_not_repeated(password):
    with pytest.raises(InputError, match="password") as raised:
        dqs.user.add("ann.smith", role="viewer", password=password)
    assert not password or password not in str(raised.value)
    assert dqs.user.list() == []


def test_a_password_is_the_same_however_its_accents_are_typed():
    password_hash = passwords.hash_new("cr\u00e8me br\u00fbl\u00e9e", "ann")
    assert passwords.matches("cre\u0300me bru\u0302le\u0301e", password_hash)
    assert not passwords.matches("creme brulee", password_hash)


def test_checking_against_no_password_does_the_work_of_a_hash(monkeypatch):
    hashed = []
    monkeypatch.setattr("argon2.PasswordHasher.hash", lambda _, text: hashed.append(text))
    assert not passwords.matches(PASSWORD, None)
    assert len(hashed) == 1
