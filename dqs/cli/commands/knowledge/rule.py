"""The `dqs rule` commands, which edit the rules of a domain or a composite domain."""

from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Json, Kb, Store
from dqs.cli.terminal.printing import print_listing, tell
from dqs.errors import counted
from dqs.jobs.session import Session

app = typer.Typer(help="Edit the rules of a domain, or the cross-domain rules of a composite.")

DomainOrComposite = Annotated[
    str, Argument(metavar="DOMAIN", help="A domain or a composite domain.")
]
Name = Annotated[str, Argument(metavar="NAME", help="The rule's name, which reasons show.")]
_MOST_VALUES_SHOWN = 20


@app.command()
def add(
    kb: Kb,
    domain: DomainOrComposite,
    name: Name,
    rule: Annotated[str, Argument(metavar="RULE", help="Its conditions, as one argument.")],
    replacing: Annotated[
        str | None, Option(metavar="NAME", help="A rule whose place it takes.")
    ] = None,
    store: Store = None,
) -> None:
    """Add a rule, and list what is stored that breaks it.

    \b
    A rule is conditions joined by `and`, `or`, `not` and brackets:
      length = 5        equals X          in (X, Y)        is numeric
      contains X        begins with X     ends with X      is date
      matches pattern 00000[-0000]        contains pattern AA0
      matches regex '[A-Z]+'              >= 0             between 1 and 9
    A composite's rule names members: if city equals 'Los Angeles' then state equals CA
    """
    from dqs.jobs.knowledge import domains, rules

    session = Session(store)
    breaking_values = rules.add(session, kb, domain, name, rule, replacing=replacing)
    tell(f"Added the rule {name} to the draft.")
    for note in domains.unlisted_notes(session, kb, domain):
        tell(note)
    if breaking_values:
        tell(f"It is broken by {counted(len(breaking_values), 'stored value')}:")
    for value in breaking_values[:_MOST_VALUES_SHOWN]:
        tell(f"  {value}")
    if len(breaking_values) > _MOST_VALUES_SHOWN:
        tell("  …")


@app.command("list")
def list_(kb: Kb, domain: DomainOrComposite, as_json: Json = False, store: Store = None) -> None:
    """List the rules of the draft, or of the version KB@N."""
    from dqs.jobs.knowledge import rules

    print_listing(rules.list_rules(Session(store), kb, domain), ["Name", "Rule"], as_json)


@app.command()
def remove(kb: Kb, domain: DomainOrComposite, name: Name, store: Store = None) -> None:
    """Remove a rule."""
    from dqs.jobs.knowledge import rules

    rules.remove(Session(store), kb, domain, name)
    tell(f"Removed the rule {name} from the draft.")
