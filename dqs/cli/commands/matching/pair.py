"""The `dqs pair` commands, which decide whether two records are the same or different."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Json, Kb, Store
from dqs.cli.options.matching import OtherTable, WithKey, links
from dqs.cli.options.tables import reads, writes
from dqs.cli.terminal.keyboard import require_terminal
from dqs.cli.terminal.printing import print_listing, print_table, tell
from dqs.errors import counted
from dqs.jobs.match.description import MatchJob
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.tables.places import Source

if TYPE_CHECKING:
    from dqs.jobs.pairs.deciding import PairResult

app = typer.Typer(help="Decide whether two records are the same. Every later match obeys that.")

TableName = Annotated[
    str, Argument(metavar="TABLE", help="Your name for the table, such as customers.")
]
_LIST_HEADINGS = ["Id", "Table", "Key 1", "Key 2", "Decision", "By", "When"]


@app.command()
@reads
def review(
    kb: Kb,
    name: TableName,
    source: Source,
    all: Annotated[bool, Option("--all", help="The Matched pairs too.")] = False,
    store: Store = None,
) -> None:
    """Go through the Possible pairs that `dqs match --pairs` wrote, one key for each."""
    from dqs.cli.commands.matching.pair_keys import walk
    from dqs.jobs.pairs import sheets, transfer

    require_terminal(remedy="Fill in the column Decision, and run `dqs pair import`.")
    session = Session(store)
    sheet = sheets.read_for_review(source, matched_too=all)
    if rows := transfer.undecided(session, kb, name, sheet):
        _tell_stored(walk(session, kb, name, rows), kb, name)
    else:
        advice = "" if all else " --all shows the Matched ones too."
        tell(f"No pair in {sheet.name} is waiting for a decision.{advice}")


@app.command("import")
@reads
def import_(
    kb: Kb,
    name: TableName,
    source: Source,
    by: Annotated[str | None, Option(metavar="NAME", help="Who filled it in, for the log.")] = None,
    store: Store = None,
) -> None:
    """Store what was written under Decision in a table of pairs."""
    from dqs.jobs.pairs import transfer

    _tell_result(transfer.import_(Session(store, actor=by), kb, name, source), kb, name)


@app.command("same", help="Decide that the records with these two keys are the same.")
@app.command("different", help="Decide that the records with these two keys are different.")
def decide(
    context: typer.Context,
    kb: Kb,
    name: TableName,
    first: Annotated[str, Argument(metavar="KEY", help="One record's key.")],
    second: Annotated[
        str, Argument(metavar="OTHER_KEY", help="The other's; in linking, of the other table.")
    ],
    store: Store = None,
) -> None:
    """Run `same` or `different`, which take the same arguments."""
    from dqs.jobs.pairs import deciding

    is_same = context.info_name == deciding.SAME
    result = deciding.decide(Session(store), kb, name, first, second, is_same=is_same)
    _tell_result(result, kb, name)


@app.command("list")
def list_(
    kb: Kb,
    name: Annotated[str | None, Argument(metavar="[TABLE]", help="Only this table's.")] = None,
    all: Annotated[bool, Option("--all", help="The undone ones too.")] = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """List the decisions, newest first, with who made each and when."""
    from dqs.jobs.pairs import deciding

    decisions = deciding.list_decisions(Session(store), kb, name, all=all)
    if all or as_json:
        print_listing(decisions, [*_LIST_HEADINGS, "Undone by", "Undone"], as_json)
    else:
        rows = [decision[: len(_LIST_HEADINGS)] for decision in decisions]
        print_listing(rows, _LIST_HEADINGS, as_json)


@app.command()
def undo(
    kb: Kb,
    ids: Annotated[list[int] | None, Argument(metavar="[ID...]", help="From `pair list`.")] = None,
    store: Store = None,
) -> None:
    """Undo some decisions, or else your last that were made together."""
    from dqs.jobs.pairs import deciding

    tell(f"Undid {counted(deciding.undo(Session(store), kb, *ids or ()), 'decision')}.")


@app.command()
@reads
@links
def track(
    kb: Kb,
    name: TableName,
    source: Source,
    other: OtherTable,
    key: Annotated[str, Option(metavar="COLUMN", help="It names each record.")],
    with_key: WithKey = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Even if its records have changed.")] = False,
    store: Store = None,
) -> None:
    """Say which table a name stands for, so that its pairs can be decided by their keys."""
    from dqs.jobs.match.tables import read_sources
    from dqs.jobs.pairs import tracking

    job = MatchJob(source=source, key=key, with_=other(source), with_key=with_key)
    records, other_records, _ = read_sources(job, None)
    tracking.track(Session(store), kb, name, records, other_records, yes=yes)
    tell(f"{kb} now knows that table as {name}.")


@app.command()
@writes
def export(kb: Kb, name: TableName, output: Output, store: Store = None) -> None:
    """Write a table's decisions as a sheet, which `pair import` reads into any store."""
    from dqs.jobs.pairs import transfer

    sheet = transfer.export(Session(store), kb, name, output.destination(Source("-")))
    if len(sheet):
        print_table(list(sheet.columns), sheet.to_numpy().tolist())
    tell(f"The sheet has {counted(sheet.attrs['length'], 'decision')}.")
    for note in sheet.attrs["notes"]:
        tell(note)


@app.command()
def tables(kb: Kb, as_json: Json = False, store: Store = None) -> None:
    """List the tables whose pairs are decided."""
    from dqs.jobs.pairs import deciding

    headings = ["Table", "Key", "With key", "Decisions"]
    print_listing(deciding.list_tables(Session(store), kb), headings, as_json)


@app.command()
def forget(
    kb: Kb,
    name: TableName,
    yes: Annotated[bool, Option("--yes", "-y", help="Also if it has decisions.")] = False,
    store: Store = None,
) -> None:
    """Delete a table's name with all the decisions on it."""
    from dqs.jobs.pairs import deciding

    deciding.forget(Session(store), kb, name, yes=yes)
    tell(f"Forgot {name}.")


def _tell_result(result: "PairResult", kb: str, name: str) -> None:
    _tell_stored(len(result.ids), kb, name)
    if result.skipped:
        tell(f"  Skipped {counted(result.skipped, 'pair')}, decided that way already.")
    for note in result.notes:
        tell(note)


def _tell_stored(count: int, kb: str, name: str) -> None:
    advice = " The next match of that table obeys this, with no need to publish." if count else ""
    tell(f"Stored {counted(count, 'decision')} on {name} in {kb}.{advice}")
