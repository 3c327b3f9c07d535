"""Phones, e-mail, postal codes and identifiers, together with the other parts of dqs."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import dqs


@pytest.fixture
def contacts():
    """A knowledge base `contacts`, with copies of the built-in domains in its draft."""
    dqs.kb.create("contacts")
    for domain in "us-phone", "email", "us-zip":
        dqs.domain.copy("reference", domain, "contacts")


def outputs(cells, domain):
    return [verdict.output for verdict in dqs.explain("contacts@draft", domain, *cells)]


@pytest.mark.parametrize(
    ("domain", "cell", "output"),
    [
        ("phone", "+1 (312) 424-6200", "+13124246200"),
        ("phone", "312-424-6200", "312-424-6200"),
        ("us-phone", "312-424-6200", "(312) 424-6200"),
        ("us-phone", "N/A", ""),
        ("email", "Ann <ann@Example.org>", "ann@example.org"),
        ("us-zip", "606066306", "60606-6306"),
        ("ca-postal-code", "K1A0B1", "K1A 0B1"),
    ],
)
def test_the_built_in_domains_standardize(domain, cell, output):
    [verdict] = dqs.explain("reference", domain, cell)
    assert verdict.output == output


def test_a_stored_value_is_found_in_any_layout(contacts):
    dqs.value.placeholder("contacts", "us-phone", "312-555-0100")
    assert outputs(["+1 312 555 0100"], "us-phone") == [""]


def test_a_rule_tests_the_value_as_it_is_written(contacts):
    dqs.rule.add("contacts", "us-phone", "chicago", "begins with '(312)'")
    cells = ["3124246200", "2124246200"]
    assert outputs(cells, "us-phone") == ["(312) 424-6200", "2124246200"]


def test_a_combination_is_known_in_any_layout(contacts):
    dqs.composite.create("contacts", "office", "us-zip", "us-phone")
    known = pd.DataFrame({"us-zip": ["606066306"], "us-phone": ["312.424.6200"]})
    dqs.composite.import_("contacts", "office", known)
    records = pd.DataFrame({"zip": ["60606 6306"], "tel": ["+13124246200"]})
    result = dqs.cleanse(records, "contacts@draft", {"zip": "us-zip", "tel": "us-phone"})
    assert result["Record Status"].tolist() == ["Corrected"]


def test_explain_says_that_a_region_would_decide():
    [explanation] = dqs.explain("reference", "phone", "312-424-6200")
    assert "region= would decide" in explanation.steps["Type and rules"]


@pytest.mark.parametrize(
    ("decide", "output", "status"),
    [("approve", "ann@gmail.com", "Corrected"), ("reject", "ann@gmial.com", "Correct")],
)
def test_a_steward_settles_a_suggested_domain_in_review(contacts, run, decide, output, status):
    Path("in.csv").write_text("mail\nann@gmial.com\n")
    run("cleanse in.csv --kb contacts@draft --map mail=email --propose")
    [candidate] = dqs.review.list("contacts")
    run(f"review {decide} contacts {candidate.id}")
    settled, other = dqs.explain("contacts@draft", "email", "ann@gmial.com", "bob@example.org")
    assert (settled.output, settled.status, other.status) == (output, status, "Correct")


def test_discovery_proposes_each_number_once_however_it_is_written(contacts):
    cells = pd.DataFrame({"tel": ["312-424-6200", "3124246200", "424-6200"]})
    dqs.discover(cells, "contacts", {"tel": "us-phone"})
    assert [candidate.value for candidate in dqs.review.list("contacts")] == ["(312) 424-6200"]


def test_columns_of_numbers_come_out_as_text_with_only_the_data():
    numbers = pd.DataFrame({"tel": [3124246200.0, None], "zip": [606066306, 2108]})
    result = dqs.cleanse(numbers, "reference", {"tel": "us-phone", "zip": "us-zip"}, data_only=True)
    assert result["tel"].dropna().tolist() == ["(312) 424-6200"]
    assert result["zip"].tolist() == ["60606-6306", "2108"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_plus_sign_comes_out_of_a_file_unharmed(run, records, suffix):
    Path("in.csv").write_text("tel\n+1 (312) 424-6200 (ext 12)\n+44 (0)20 7946 0958\n")
    run(f"cleanse in.csv --kb reference --map tel=phone --data-only -o out.{suffix}")
    again = records(f"cleanse out.{suffix} --kb reference --map tel=phone")
    assert [record["tel_Source"] for record in again] == ["+13124246200 ext. 12", "+442079460958"]
    assert {record["tel_Status"] for record in again} == {"Correct"}


@pytest.mark.parametrize(
    ("domain", "stored", "cells"),
    [
        ("us-zip", "606066306", "60606-6306|60606|00501|00000|2108|021081234|N/A"),
        (
            "email",
            "Bob <bob@example.org>",
            "bob@example.org|a@example.org|a@Example.org|a@gmial.com|a@b.con|a@xn--a.org|a@b"
            f"|{'a' * 65}@example.org|a@b.org.|é@example.org",
        ),
    ],
)
def test_a_whole_column_gets_the_verdicts_of_its_single_cells(contacts, domain, stored, cells):
    dqs.value.invalid("contacts", domain, stored)
    dqs.rule.add("contacts", domain, "short", "length != 5")
    cells = cells.split("|")
    result = dqs.cleanse(pd.DataFrame({"x": cells}), "contacts@draft", {"x": domain})
    one_by_one = dqs.explain("contacts@draft", domain, *cells)
    assert result["x_Output"].tolist() == [verdict.output for verdict in one_by_one]
    assert result["x_Reason"].tolist() == [verdict.reason for verdict in one_by_one]


def test_a_job_that_uses_none_of_these_types_imports_none_of_their_libraries():
    code = """
import sys, dqs, pandas
cells = pandas.DataFrame({"state": ["Tenn."], "zip": ["606066306"]})
dqs.cleanse(cells, "reference", {"state": "us-ca-state", "zip": "us-zip"})
dqs.domain.list("reference")
sys.exit(" ".join({"phonenumbers", "email_validator", "stdnum"} & set(sys.modules)) or None)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
