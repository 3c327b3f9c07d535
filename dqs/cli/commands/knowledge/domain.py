"""The `dqs domain` commands, which create and set up the domains of a knowledge base."""

from dataclasses import asdict
from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import (
    AutoCorrect,
    Domain,
    Json,
    Kb,
    NewName,
    Store,
    Suggest,
    chosen_settings,
)
from dqs.cli.terminal.printing import print_fields, print_json, print_listing, tell
from dqs.jobs.session import Session
from dqs.knowledge.records import Settings, Unknown
from dqs.valuetypes.registry import TypeName

app = typer.Typer(help="Create and set up the domains of a knowledge base.")

OVERVIEW_HEADINGS = [
    "Domain",
    "Type",
    "Leading",
    "Other values",
    "Relations",
    "Rules",
    "Rewrites",
    "Description",
]


@app.command("set", help="Change a domain's settings.")
@app.command("create", help="Create a domain.")
def create_or_set(
    context: typer.Context,
    kb: Kb,
    domain: Domain,
    description: Annotated[str | None, Option(help="What it holds.")] = None,
    unknown: Annotated[
        Unknown | None,
        Option(
            help="What a value outside the list is: new; invalid, if the list is complete;"
            " correct, if there is no list to be in."
        ),
    ] = None,
    leading: Annotated[
        bool | None, Option(help="Whether a synonym becomes its leading value. Default: yes.")
    ] = None,
    guess: Annotated[
        bool | None, Option(help="Whether misspellings are guessed at. Default: yes.")
    ] = None,
    auto_correct: AutoCorrect = None,
    suggest: Suggest = None,
    required: Annotated[bool | None, Option(help="Whether a blank is Invalid.")] = None,
    case_sensitive: Annotated[bool | None, Option(help="Whether mW differs from MW.")] = None,
    keep_case: Annotated[
        bool | None, Option(help="Whether O'Fallon stays so, where the list has O FALLON.")
    ] = None,
    type: Annotated[TypeName | None, Option(help="What its values are. Default: text.")] = None,
    locale: Annotated[
        str | None, Option(metavar="NAME", help="How to read 03/04/2024 and 1,234: en_US, de_DE.")
    ] = None,
    region: Annotated[
        str | None, Option(metavar="CODE", help="The country of phones or postal codes: US, GB.")
    ] = None,
    scheme: Annotated[
        str | None, Option(metavar="NAME", help="The kind of id: iban, isbn, ean, vat, us.ein.")
    ] = None,
    format: Annotated[
        str | None,
        Option(
            metavar="LAYOUT",
            help="For text: upper, lower, title. For numbers and dates: such as #,##0.00 or"
            " dd.mm.yyyy. For phones: e164, national, international. For ids: standard, compact.",
        ),
    ] = None,
    reset: Annotated[
        list[str] | None,
        Option(metavar="SETTING", help="Put one back to its default. May be repeated."),
    ] = None,
    store: Store = None,
) -> None:
    """Run `create` or `set`. They are one function, so that their options are declared once."""
    from dqs.jobs.knowledge import domains

    session = Session(store)
    settings = chosen_settings(context.params, asdict(Settings()), reset or ())
    if context.info_name == "create":
        domains.create(session, kb, domain, settings)
        tell(f"Created {domain} in the draft of {kb}.")
        return
    if not settings:
        raise typer.BadParameter("Give at least one setting.")
    domains.change_settings(session, kb, domain, settings)
    tell(f"Changed {domain} in the draft of {kb}.")
    if "type" in settings:
        for note in domains.unlisted_notes(session, kb, domain):
            tell(note)


@app.command()
def copy(
    kb: Kb,
    domain: Domain,
    to_kb: Annotated[str, Argument(metavar="TO_KB", help="The knowledge base that gets the copy.")],
    name: Annotated[str | None, Option(help="The copy's name. Default: the same.")] = None,
    store: Store = None,
) -> None:
    """Copy a domain, with all that it holds."""
    from dqs.jobs.knowledge import domains

    domains.copy(Session(store), kb, domain, to_kb, name=name)
    tell(f"Copied {domain} to the draft of {to_kb}.")


@app.command("list")
def list_(kb: Kb, as_json: Json = False, store: Store = None) -> None:
    """List the domains of the draft, or of the version KB@N."""
    from dqs.jobs.knowledge import domains

    print_listing(domains.list_domains(Session(store), kb), OVERVIEW_HEADINGS, as_json)


@app.command()
def show(kb: Kb, domain: Domain, as_json: Json = False, store: Store = None) -> None:
    """Show a domain's settings and size."""
    from dqs.jobs.knowledge import domains

    details = domains.show(Session(store), kb, domain)
    if as_json:
        print_json(details)
        return
    details["values"] = ", ".join(f"{count:,} {kind}" for kind, count in details["values"].items())
    print_fields({name: "default" if value is None else value for name, value in details.items()})


@app.command()
def rename(kb: Kb, domain: Domain, new_name: NewName, store: Store = None) -> None:
    """Rename a domain."""
    from dqs.jobs.knowledge import domains

    domains.rename(Session(store), kb, domain, new_name)
    tell(f"Renamed {domain} to {new_name} in the draft of {kb}.")


@app.command()
def delete(kb: Kb, domain: Domain, store: Store = None) -> None:
    """Delete a domain from the draft. Published versions keep it."""
    from dqs.jobs.knowledge import domains

    domains.delete(Session(store), kb, domain)
    tell(f"Deleted {domain} from the draft of {kb}.")
