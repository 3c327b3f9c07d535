"""The limits on guessing passwords."""

import pytest

from dqs.web.access.attempts import WINDOW_SECONDS, Attempt, Attempts, place_of


def admitted(attempts, tries):
    return sum(attempts.admit(Attempt(name, place)) for name, place in tries)


def test_a_name_gets_five_tries_from_a_place_until_time_has_passed():
    now = 0
    attempts = Attempts(lambda: now)
    assert admitted(attempts, [("ann", "here")] * 9) == 5
    assert attempts.admit(Attempt("ann", "there"))
    now = WINDOW_SECONDS
    assert admitted(attempts, [("ann", "here")] * 9) == 5


def test_many_places_get_twenty_tries_and_leave_the_users_own_browser_its_five():
    attempts = Attempts()
    assert admitted(attempts, [("ann", f"place {number}") for number in range(50)]) == 20
    assert admitted(attempts, [("ann", None)] * 9) == 5


def test_a_place_that_tries_many_names_gets_one_try_for_each():
    attempts = Attempts()
    admitted(attempts, [(f"name {number}", "proxy") for number in range(20)])
    assert admitted(attempts, [("ann", "proxy")] * 9) == 1


def test_a_right_password_forgives_only_its_own_name():
    attempts = Attempts()
    admitted(attempts, [("ann", "here"), ("bob", "here")] * 5)
    attempts.forgive(Attempt("bob", "here"))
    assert admitted(attempts, [("ann", "here")]) == 0
    assert admitted(attempts, [("bob", "here")]) == 1


@pytest.mark.parametrize(
    ("first", "second", "is_one_place"),
    [
        ("2001:db8::1", "2001:db8::2", True),
        ("2001:db8:1::1", "2001:db8:2::1", False),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_the_addresses_of_one_machine_are_one_place(first, second, is_one_place):
    assert (place_of(first) == place_of(second)) is is_one_place
