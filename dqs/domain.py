"""Create and set up the domains of a knowledge base. Changes go to its draft."""

from collections.abc import Sequence
from typing import Any

from dqs.jobs.knowledge import domains
from dqs.jobs.knowledge.given import KEEP, Keep, given
from dqs.jobs.knowledge.outlines import Overview
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.records import Unknown
from dqs.valuetypes.registry import TypeName


def create(
    kb: str,
    domain: str,
    *,
    description: str = "",
    unknown: Unknown | None = None,
    leading: bool = True,
    guess: bool = True,
    auto_correct: float | None = None,
    suggest: float | None = None,
    required: bool = False,
    case_sensitive: bool = False,
    keep_case: bool = False,
    format: str | None = None,
    type: TypeName = "text",
    locale: str | None = None,
    region: str | None = None,
    scheme: str | None = None,
    store: StoreLocation = None,
) -> None:
    """Create a domain. A setting that is None leaves the choice to dqs.

    - `unknown` is what a value outside the list is: "new", "invalid" or "correct".
    - `leading` turns a synonym into its leading value, and `guess` guesses at misspellings.
    - `auto_correct` and `suggest` are the confidences from which a guess is applied or suggested.
    - `required` makes a blank Invalid, and `case_sensitive` tells `mW` from `MW`.
    - `keep_case` keeps a cell such as `O'Fallon` as it is, where the list has `O FALLON`.
    - `type` says what the values are, `locale` how they are read, and `format` how written.
    - `region` is the country of phone numbers or postal codes, such as "US".
    - `scheme` is the kind of identifier that the type "id" reads, such as "iban".
    """
    settings = {
        "description": description,
        "unknown": unknown,
        "leading": leading,
        "guess": guess,
        "auto_correct": auto_correct,
        "suggest": suggest,
        "required": required,
        "case_sensitive": case_sensitive,
        "keep_case": keep_case,
        "format": format,
        "type": type,
        "locale": locale,
        "region": region,
        "scheme": scheme,
    }
    domains.create(Session(store), kb, domain, settings)


def set(
    kb: str,
    domain: str,
    *,
    description: str | Keep = KEEP,
    unknown: Unknown | Keep | None = KEEP,
    leading: bool | Keep = KEEP,
    guess: bool | Keep = KEEP,
    auto_correct: float | Keep | None = KEEP,
    suggest: float | Keep | None = KEEP,
    required: bool | Keep = KEEP,
    case_sensitive: bool | Keep = KEEP,
    keep_case: bool | Keep = KEEP,
    format: str | Keep | None = KEEP,
    type: TypeName | Keep = KEEP,
    locale: str | Keep | None = KEEP,
    region: str | Keep | None = KEEP,
    scheme: str | Keep | None = KEEP,
    store: StoreLocation = None,
) -> None:
    """Change the settings that you give, and keep the others. They are described under `create`.

    Giving None, as in `unknown=None`, hands that choice back to dqs.
    """
    settings = {
        "description": description,
        "unknown": unknown,
        "leading": leading,
        "guess": guess,
        "auto_correct": auto_correct,
        "suggest": suggest,
        "required": required,
        "case_sensitive": case_sensitive,
        "keep_case": keep_case,
        "format": format,
        "type": type,
        "locale": locale,
        "region": region,
        "scheme": scheme,
    }
    domains.change_settings(Session(store), kb, domain, given(settings))


def copy(
    kb: str, domain: str, to_kb: str, *, name: str | None = None, store: StoreLocation = None
) -> None:
    """Copy a domain, with all that it holds, to the draft of `to_kb`. `name` renames the copy."""
    domains.copy(Session(store), kb, domain, to_kb, name=name)


def list(kb: str, *, store: StoreLocation = None) -> Sequence[Overview]:
    """List the domains of the draft, or of the version `NAME@N`, with their sizes."""
    return domains.list_domains(Session(store), kb)


def show(kb: str, domain: str, *, store: StoreLocation = None) -> dict[str, Any]:
    """Return a domain's settings, and how many values, relations, rules and rewrites it has."""
    return domains.show(Session(store), kb, domain)


def rename(kb: str, domain: str, new_name: str, *, store: StoreLocation = None) -> None:
    """Rename a domain."""
    domains.rename(Session(store), kb, domain, new_name)


def delete(kb: str, domain: str, *, store: StoreLocation = None) -> None:
    """Delete a domain from the draft. Published versions keep it."""
    domains.delete(Session(store), kb, domain)
