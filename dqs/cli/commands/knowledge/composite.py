"""The `dqs composite` commands, which edit composite domains and their known combinations."""

from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Json, Kb, NewName, Store, Values, chosen_settings, parse_map
from dqs.cli.options.tables import reads
from dqs.cli.terminal.printing import (
    print_fields,
    print_json,
    print_listing,
    print_table,
    tell,
    tell_edit,
    tell_imported,
)
from dqs.jobs.session import Session
from dqs.tables.places import Source

app = typer.Typer(help="Group domains that are checked together, such as city, state and ZIP.")

_SHOWN_COMBINATIONS = 20

Name = Annotated[str, Argument(metavar="NAME", help="A composite domain.")]
Delimiter = Annotated[
    str | None,
    Option(metavar="TEXT", help="Between members in one cell. Default: spaces and commas."),
]


@app.command()
def create(
    kb: Kb,
    name: Name,
    members: Annotated[list[str], Argument(metavar="MEMBER...", help="Its domains, in order.")],
    delimiter: Delimiter = None,
    description: Annotated[str, Option(metavar="TEXT", help="What it holds.")] = "",
    store: Store = None,
) -> None:
    """Create a composite domain."""
    from dqs.jobs.knowledge import composites

    composites.create(
        Session(store), kb, name, *members, delimiter=delimiter, description=description
    )
    tell(f"Created {name} in the draft of {kb}.")


@app.command("set")
def set_(
    kb: Kb,
    name: Name,
    delimiter: Delimiter = None,
    description: Annotated[str | None, Option(metavar="TEXT", help="What it holds.")] = None,
    reset: Annotated[
        list[str] | None,
        Option(metavar="SETTING", help="Put one back to its default. May be repeated."),
    ] = None,
    store: Store = None,
) -> None:
    """Change the delimiter or the description of a composite domain."""
    from dqs.jobs.knowledge import composites

    options = {"delimiter": delimiter, "description": description}
    settings = chosen_settings(options, {"delimiter": None, "description": ""}, reset or ())
    if not settings:
        raise typer.BadParameter("Give at least one setting.")
    composites.change_settings(Session(store), kb, name, settings)
    tell(f"Changed {name} in the draft of {kb}.")


@app.command()
def add(kb: Kb, name: Name, values: Values, store: Store = None) -> None:
    """Add a known combination, given as a value for each member."""
    from dqs.jobs.knowledge import combinations

    tell_edit(combinations.add(Session(store), kb, name, *values), "combination")


@app.command("import")
@reads
def import_(
    kb: Kb,
    name: Name,
    source: Source,
    map: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN=MEMBER", help="A column that lacks its member's name. May be repeated."
        ),
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Drop the combinations it has.")] = False,
    store: Store = None,
) -> None:
    """Add known combinations from a table with a column for each member."""
    from dqs.jobs.knowledge import combinations

    mapping = parse_map(map or [])
    imported = combinations.import_(Session(store), kb, name, source, map=mapping, replace=replace)
    tell_imported(imported, "combination")


@app.command()
def remove(kb: Kb, name: Name, values: Values, store: Store = None) -> None:
    """Remove a known combination, given as a value for each member."""
    from dqs.jobs.knowledge import combinations

    tell_edit(combinations.remove(Session(store), kb, name, values), "combination")


@app.command("list")
def list_(kb: Kb, as_json: Json = False, store: Store = None) -> None:
    """List the composite domains of the draft, or of the version KB@N."""
    from dqs.jobs.knowledge import composites

    headings = ["Name", "Members", "Rules", "Combinations", "Description"]
    print_listing(composites.list_composites(Session(store), kb), headings, as_json)


@app.command()
def show(kb: Kb, name: Name, as_json: Json = False, store: Store = None) -> None:
    """Show a composite domain with its rules and known combinations."""
    from dqs.jobs.knowledge import composites

    composite = composites.show(Session(store), kb, name)
    if as_json:
        print_json(composite)
        return
    delimiter = repr(composite.delimiter) if composite.delimiter else "spaces and commas"
    print_fields({"name": composite.name, "members": composite.members, "delimiter": delimiter})
    shown = composite.combinations[:_SHOWN_COMBINATIONS]
    if composite.rules:
        print()
        print_table(["Name", "Rule"], composite.rules)
    if shown:
        print()
        print_table(composite.members, shown)
    if len(shown) < len(composite.combinations):
        tell(f"This shows {len(shown)} of {len(composite.combinations):,}. --json has them all.")


@app.command()
def rename(kb: Kb, name: Name, new_name: NewName, store: Store = None) -> None:
    """Rename a composite domain."""
    from dqs.jobs.knowledge import composites

    composites.rename(Session(store), kb, name, new_name)
    tell(f"Renamed {name} to {new_name} in the draft of {kb}.")


@app.command()
def delete(kb: Kb, name: Name, store: Store = None) -> None:
    """Delete a composite domain from the draft. Its members stay."""
    from dqs.jobs.knowledge import composites

    composites.delete(Session(store), kb, name)
    tell(f"Deleted {name} from the draft of {kb}.")
