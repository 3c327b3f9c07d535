"""The settings `region` and `scheme`: choosing them, and refusing what a type cannot use."""

import pytest

import dqs


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--type phone --region UK", "Did you mean 'GB'?"),
        ("--type phone --region Germany", "Did you mean 'DE'?"),
        ("--type phone --region en_US", "Did you mean 'US'?"),
        ("--type phone --region XX", "two-letter code"),
        ("--type phone --format e146", "Did you mean 'e164'?"),
        ("--type phone --format national", "needs a --region"),
        ("--type phone --locale en_US", "takes no --locale"),
        ("--type phone --scheme iban", "takes no --scheme"),
        ("--type date --region US", "takes no --region"),
        ("--type email --format lower", "takes no --format"),
        ("--type postal-code", "need a --region: US or CA"),
        ("--type postal-code --region DE", "Choose US or CA"),
        ("--type id", "need a --scheme"),
        ("--type id --scheme ibna", "Did you mean 'iban'?"),
        ("--type id --scheme cpf", "br.cpf or cr.cpf"),
        ("--type id --scheme iban --format upper", "standard, compact"),
    ],
)
def test_a_wrong_option_is_refused_when_it_is_chosen(geo, run, options, error):
    refusal = run(f"domain create geo contact {options}", status=1)
    assert error in " ".join(refusal.stderr.split())


def test_a_region_and_a_scheme_are_kept_in_one_letter_case(geo):
    dqs.domain.create("geo", "phone", type="phone", region="gb")
    dqs.domain.create("geo", "account", type="id", scheme="IBAN")
    assert dqs.domain.show("geo", "phone")["region"] == "GB"
    assert dqs.domain.show("geo", "account")["scheme"] == "iban"


def test_a_change_of_region_shows_in_the_diff(geo, run):
    dqs.domain.create("geo", "phone", type="phone", region="US")
    dqs.kb.publish("geo")
    dqs.domain.set("geo", "phone", region="GB")
    [change] = dqs.kb.diff("geo")
    assert (change.name, change.before, change.after) == ("region", "US", "GB")


def test_an_export_with_a_wrong_scheme_is_refused(geo, tmp_path):
    dqs.domain.create("geo", "account", type="id", scheme="iban")
    dqs.kb.export("geo@draft", "folder")
    manifest = tmp_path / "folder" / "knowledge-base.toml"
    manifest.write_text(manifest.read_text().replace('"iban"', '"os"'))
    with pytest.raises(dqs.DqsError, match="No scheme 'os'"):
        dqs.kb.import_("folder", name="copy")
