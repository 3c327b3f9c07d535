"""The type `email`: unwrapping, what counts as an address, and mistyped domains."""

import pytest
from email_validator import validate_email
from hypothesis import given
from hypothesis import strategies as st

from dqs.valuetypes.emails.typos import provider_by_slip
from tests.valuetypes.verdicts import judged


def email(cell):
    return judged(cell, type="email")


@pytest.mark.parametrize(
    "cell",
    [
        "Ann@Example.ORG",
        "<Ann@example.org>",
        "Ann <Ann@example.org>",
        "Lee, Ann <Ann@example.org>",
        '"Lee, Ann; \\"<boss>\\"" <Ann@example.org>',
        "'ann@example.org' <Ann@example.org>",
        "Ann [mailto:Ann@example.org]",
        "MAILTO:Ann@example.org",
        "mailto:%41nn@example.org?subject=Hello there",
    ],
)
def test_an_address_is_unwrapped_and_only_its_domain_is_lower_cased(cell):
    verdict = email(cell)
    assert (verdict.status, verdict.output) == ("Corrected", "Ann@example.org")


@pytest.mark.parametrize(
    "cell",
    [
        "Postmaster@example.org",
        "o'brien+news@example.org",
        "ann@corp.local",
        "PÍŠA@example.org",
        "JOÃO@example.org",
        "ann@bücher.test",
        "ann@xn--bcher-kva.example",
        "ann@straße.de",
        "用户@例子.广告",
        "राम@उदाहरण.भारत",
        "م@مثال.إختبار",
    ],
)
def test_a_valid_address_in_any_script_stays_as_it_is(cell):
    assert email(cell).status == "Correct"


def test_lower_case_does_not_make_a_greek_domain_another_one():
    assert email("ann@ΟΔΟΣ-1.gr").output == "ann@οδοσ-1.gr"


@pytest.mark.parametrize(
    ("cell", "suggestion"),
    [
        ("ann@example.org.", "ann@example.org"),
        ("ann@example.org (work)", "ann@example.org"),
        ("ann @ example.org", "ann@example.org"),
        ("ann@example,org", "ann@example.org"),
        ("http://ann@example.org", "ann@example.org"),
        ("jÃ¼rgen@example.org", "jürgen@example.org"),
        ("ann lee@example.org", None),
        ("ann@localhost", None),
        ("ann@example.c", None),
        ("ann@xn--a.org", None),
        ("•ann@example.org", None),
        ("a" * 65 + "@example.org", None),
    ],
)
def test_a_repair_of_the_address_itself_is_only_suggested(cell, suggestion):
    verdict = email(cell)
    assert (verdict.status, verdict.output) == ("Invalid", cell)
    assert (str(verdict.reason), verdict.suggestion) == ("Not an e-mail address", suggestion)


@pytest.mark.parametrize(
    "cell",
    [
        "ann@example.org; bob@example.org",
        "Ann <ann@example.org>, Bob <bob@example.org>",
        "bob@example.org <ann@example.org>",
        "mailto:ann@example.org,bob@example.org",
        "mailto:ann@example.org?cc=bob%40example.org",
    ],
)
def test_neither_of_two_addresses_is_dropped(cell):
    verdict = email(cell)
    assert (verdict.output, str(verdict.reason)) == (cell, "Has more than one e-mail address")


@pytest.mark.parametrize(
    ("domain", "meant"),
    [
        ("gmial.com", "gmail.com"),
        ("GNAIL.CON", "gmail.com"),
        ("gmail.co", "gmail.com"),
        ("hotmial.co.uk", "hotmail.co.uk"),
        ("yahooo.com", "yahoo.com"),
        ("example.cmo", "example.com"),
    ],
)
def test_a_mistyped_domain_is_suggested_and_never_changed(domain, meant):
    verdict = email(f"Ann@{domain}")
    assert (verdict.status, verdict.output) == ("Suggested", f"Ann@{domain}")
    assert verdict.suggestion == f"Ann@{meant}"


@pytest.mark.parametrize(
    "domain",
    [
        "mail.com",
        "ymail.com",
        "email.com",
        "gmx.de",
        "hotmail.co.uk",
        "aon.com",
        "cloud.com",
        "t.co",
    ],
)
def test_a_real_domain_that_looks_like_a_providers_gets_no_suggestion(domain):
    assert email(f"ann@{domain}").status == "Correct"


@pytest.mark.parametrize("settings", [{"guess": False}, {"suggest": 0.9}])
def test_a_domain_that_wants_no_such_guess_lets_a_slip_pass(settings):
    assert judged("ann@gmial.com", type="email", **settings).status == "Correct"


def test_no_providers_own_domain_counts_as_a_slip():
    assert set(provider_by_slip()).isdisjoint(provider_by_slip().values())


mailboxes = st.text("aZ9.+'é", min_size=1, max_size=5)
domains = st.builds(
    "{}.{}".format, st.text("bY7-Ü", min_size=1, max_size=3), st.sampled_from(["org", "DE", "c0m"])
)
wrappings = st.sampled_from(["{}", "Ann 2 <{}>", "mailto:{}", " {} ", "{}."])


@given(mailboxes, domains, wrappings)
def test_a_second_pass_changes_nothing(mailbox, domain, wrapping):
    first = email(wrapping.format(f"{mailbox}@{domain}"))
    assert email(first.output).output == first.output


@given(mailboxes, domains, wrappings)
def test_an_address_that_passes_keeps_its_characters_and_satisfies_the_library(
    mailbox, domain, wrapping
):
    verdict = email(wrapping.format(f"{mailbox}@{domain}"))
    if verdict.status != "Invalid":
        assert verdict.output == f"{mailbox}@{domain.lower()}"
        validate_email(verdict.output, check_deliverability=False)
