"""The `dqs policy` commands, which keep named set-ups for matching in a knowledge base."""

from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Json, Kb, NewName, Store, chosen_settings, parse_map
from dqs.cli.options.matching import (
    Cleansed,
    Key,
    Must,
    On,
    OtherTable,
    Survive,
    WithColumn,
    WithKey,
    links,
    parse_pairing,
)
from dqs.cli.options.tables import reads
from dqs.cli.terminal.printing import print_fields, print_json, print_listing, print_table, tell
from dqs.cli.terminal.progress import showing_progress
from dqs.errors import counted
from dqs.jobs.session import Session
from dqs.knowledge.records import Weights
from dqs.tables.places import Source

app = typer.Typer(help="Keep a set-up for matching under a name, with its fitted weights.")

Name = Annotated[str, Argument(metavar="NAME", help="A match policy.")]


@app.command("set", help="Replace some settings of a policy.")
@app.command("create", help="Create a policy from options of `dqs match`.")
def create_or_set(
    context: typer.Context,
    kb: Kb,
    name: Name,
    description: Annotated[str | None, Option(metavar="TEXT", help="What it is for.")] = None,
    key: Key = None,
    on: On = None,
    must: Must = None,
    map: Cleansed = None,
    with_key: WithKey = None,
    with_column: WithColumn = None,
    one_to_one: Annotated[
        bool | None, Option(help="Whether no two records may have the same partner.")
    ] = None,
    survive: Survive = None,
    reset: Annotated[
        list[str] | None,
        Option(metavar="SETTING", help="Clear a setting, or the weights. May be repeated."),
    ] = None,
    store: Store = None,
) -> None:
    """Run `create` or `set`. They are one function, so that their options are declared once."""
    from dqs.jobs.knowledge import policies

    options = {
        "description": description,
        "key": key,
        "on": on or None,
        "must": must or None,
        "map": parse_map(map) if map else None,
        "with_key": with_key,
        "with_column": parse_pairing(with_column) if with_column else None,
        "one_to_one": one_to_one,
        "survive": survive or None,
        "weights": None,
    }
    settings = chosen_settings(options, dict.fromkeys(options), reset or ())
    if context.info_name == "create":
        policies.create(Session(store), kb, name, settings)
        tell(f"Created {name} in the draft of {kb}.")
        return
    if not settings:
        raise typer.BadParameter("Give at least one setting.")
    notes = policies.change_settings(Session(store), kb, name, settings)
    for line in f"Changed {name} in the draft of {kb}.", *notes:
        tell(line)


@app.command()
@reads
@links
def fit(kb: Kb, name: Name, source: Source, other: OtherTable, store: Store = None) -> None:
    """Learn the weights from a table, and hold them for every later run of the policy."""
    from dqs.jobs.match.fitting import fit_on_tables

    with showing_progress("records") as progress:
        policy = fit_on_tables(Session(store), kb, name, source, other(source), progress)
    assert policy.weights is not None
    _print_shares(policy.weights)
    records = counted(policy.weights.records, "record")
    tell(f"Fitted {policy.name} on {records}, in the draft of {kb}.")


@app.command("list")
def list_(kb: Kb, as_json: Json = False, store: Store = None) -> None:
    """List the policies of the draft, or of the version KB@N."""
    from dqs.jobs.knowledge import policies

    headings = ["Policy", "Key", "Fitted on", "Description"]
    print_listing(policies.list_policies(Session(store), kb), headings, as_json)


@app.command()
def show(kb: Kb, name: Name, as_json: Json = False, store: Store = None) -> None:
    """Show a policy's settings, and how much each column weighs."""
    from dqs.jobs.knowledge import policies

    policy = policies.show(Session(store), kb, name)
    if as_json:
        print_json(policy)
        return
    fields = vars(policy) | {
        "map": tuple(f"{column}={domain}" for column, domain in policy.map),
        "with_column": tuple(f"{column}={other}" for column, other in policy.with_column),
        "weights": "learned anew by each run",
    }
    if policy.weights:
        fields["weights"] = f"fitted on {counted(policy.weights.records, 'record')}"
    print_fields({name: value for name, value in fields.items() if value})
    if policy.weights:
        print()
        _print_shares(policy.weights)


@app.command()
def rename(kb: Kb, name: Name, new_name: NewName, store: Store = None) -> None:
    """Rename a policy."""
    from dqs.jobs.knowledge import policies

    policies.rename(Session(store), kb, name, new_name)
    tell(f"Renamed {name} to {new_name} in the draft of {kb}.")


@app.command()
def delete(kb: Kb, name: Name, store: Store = None) -> None:
    """Delete a policy from the draft. Published versions keep it."""
    from dqs.jobs.knowledge import policies

    policies.delete(Session(store), kb, name)
    tell(f"Deleted {name} from the draft of {kb}.")


def _print_shares(weights: Weights) -> None:
    shares = sorted(weights.shares, key=lambda share: -share[1])
    print_table(["Column", "Weight"], [(column, f"{share:.0%}") for column, share in shares])
