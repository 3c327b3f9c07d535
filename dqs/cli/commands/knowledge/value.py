"""The `dqs value` commands, which edit the values of a domain."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Domain, Header, Json, Kb, Store, Values
from dqs.cli.options.tables import reads
from dqs.cli.terminal.printing import print_listing, tell, tell_edit, tell_imported
from dqs.errors import InputError, counted, quoted
from dqs.jobs.session import Session
from dqs.knowledge.records import Kind
from dqs.tables.places import Source

if TYPE_CHECKING:
    from dqs.jobs.knowledge.importing import ImportPreview

app = typer.Typer(help="Edit the values of a domain.")

Leading = Annotated[str, Argument(metavar="LEADING", help="The value that is written.")]


@app.command()
def add(
    kb: Kb,
    domain: Domain,
    leading: Leading,
    synonyms: Annotated[
        list[str] | None, Argument(metavar="[SYNONYM...]", help="Other names for it.")
    ] = None,
    store: Store = None,
) -> None:
    """Add a leading value, or more synonyms to one."""
    from dqs.jobs.knowledge import values as value_jobs

    tell_edit(value_jobs.add(Session(store), kb, domain, leading, *synonyms or ()), "value")


@app.command()
def merge(
    kb: Kb,
    domain: Domain,
    leading: Leading,
    others: Annotated[list[str], Argument(metavar="OTHER...", help="Values of other groups.")],
    store: Store = None,
) -> None:
    """Join other groups to that of a leading value."""
    from dqs.jobs.knowledge import values as value_jobs

    tell_edit(value_jobs.merge(Session(store), kb, domain, leading, *others), "value")


@app.command()
def lead(
    kb: Kb,
    domain: Domain,
    value: Annotated[str, Argument(metavar="VALUE", help="A stored value.")],
    store: Store = None,
) -> None:
    """Make a value lead its group, or respell the one that leads."""
    from dqs.jobs.knowledge import values as value_jobs

    tell_edit(value_jobs.lead(Session(store), kb, domain, value), "value")


@app.command()
def rename(
    kb: Kb,
    domain: Domain,
    value: Annotated[str, Argument(metavar="VALUE", help="A stored value.")],
    new_text: Annotated[str, Argument(metavar="NEW_TEXT", help="What it becomes.")],
    keep: Annotated[bool, Option("--keep", help="Keep the old text as a synonym.")] = False,
    store: Store = None,
) -> None:
    """Give a value another text. Its synonyms and errors follow it."""
    from dqs.jobs.knowledge import values as value_jobs

    tell_edit(value_jobs.rename(Session(store), kb, domain, value, new_text, keep=keep), "value")


@app.command()
def mark(
    kb: Kb,
    domain: Domain,
    kind: Annotated[Kind, Argument(metavar="KIND", help=f"One of {', '.join(Kind)}.")],
    values: Values,
    target: Annotated[
        str | None, Option(metavar="VALUE", help="What a synonym or an error belongs to.")
    ] = None,
    new: Annotated[bool, Option("--new", help="Add the target if the domain lacks it.")] = False,
    store: Store = None,
) -> None:
    """Change the kind of stored values."""
    from dqs.jobs.knowledge import values as value_jobs

    edit = value_jobs.mark(Session(store), kb, domain, kind, *values, target=target, new=new)
    tell_edit(edit, "value")


@app.command()
def correct(
    kb: Kb,
    domain: Domain,
    wrong: Annotated[str, Argument(metavar="WRONG", help="The error.")],
    right: Annotated[str, Argument(metavar="RIGHT", help="Its correction.")],
    store: Store = None,
) -> None:
    """Record an error with its correction. A terminal asks before a new correction is added."""
    from dqs.jobs.knowledge import values as value_jobs

    session = Session(store)
    try:
        edit = value_jobs.correct(session, kb, domain, wrong, right, new=not sys.stdin.isatty())
    except value_jobs.UnknownTargetError as error:
        typer.confirm(f"{error}\nAdd {quoted(right)} as a new value?", abort=True, err=True)
        edit = value_jobs.correct(session, kb, domain, wrong, right)
    tell_edit(edit, "value")


@app.command()
def invalid(kb: Kb, domain: Domain, values: Values, store: Store = None) -> None:
    """Record values that are Invalid."""
    from dqs.jobs.knowledge import values as value_jobs

    tell_edit(value_jobs.invalid(Session(store), kb, domain, *values), "value")


@app.command()
def placeholder(kb: Kb, domain: Domain, values: Values, store: Store = None) -> None:
    """Record values that mean blank, such as N/A."""
    from dqs.jobs.knowledge import values as value_jobs

    tell_edit(value_jobs.placeholder(Session(store), kb, domain, *values), "value")


@app.command("list")
def list_(kb: Kb, domain: Domain, as_json: Json = False, store: Store = None) -> None:
    """List the values of the draft, or of the version KB@N, group by group."""
    from dqs.jobs.knowledge import values as value_jobs

    values = value_jobs.list_values(Session(store), kb, domain)
    print_listing(values, ["Value", "Kind", "Target"], as_json)


@app.command()
def remove(kb: Kb, domain: Domain, values: Values, store: Store = None) -> None:
    """Remove values. A leading value takes its synonyms and errors with it."""
    from dqs.jobs.knowledge import values as value_jobs

    tell_edit(value_jobs.remove(Session(store), kb, domain, *values), "value")


@app.command("import")
@reads
def import_(
    kb: Kb,
    domain: Domain,
    source: Source,
    leading: Annotated[
        str | None, Option(metavar="COLUMN", help="The leading values. Default: the first column.")
    ] = None,
    synonyms: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Their synonyms. May be repeated.")
    ] = None,
    header: Header = None,
    preview: Annotated[bool, Option("--preview", help="Only say what would be added.")] = False,
    store: Store = None,
) -> None:
    """Add values from a table: in each row a leading value, then its synonyms."""
    from dqs.jobs.knowledge import values as value_jobs

    if preview:
        _tell_preview(
            value_jobs.preview_import(
                Session(store),
                kb,
                domain,
                source,
                leading=leading,
                synonyms=synonyms or (),
                header=header,
            )
        )
        return
    imported = value_jobs.import_(
        Session(store), kb, domain, source, leading=leading, synonyms=synonyms or (), header=header
    )
    tell_imported(imported, "value")


def _tell_preview(preview: "ImportPreview") -> None:
    if preview.problems:
        raise InputError("Nothing would be imported.", preview.problems)
    rows = [(leading, ", ".join(filter(None, rest))) for leading, *rest in preview.first_rows]
    print_listing(rows, ["Leading value", "Synonyms"], as_json=False)
    tell(f"Read {counted(preview.rows, 'row')}, which would add {counted(preview.added, 'value')}.")
    for note in preview.notes:
        tell(note)
