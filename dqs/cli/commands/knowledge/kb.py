"""The `dqs kb` commands, which create, publish, compare and move knowledge bases."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.commands.knowledge import kb_history
from dqs.cli.commands.knowledge.domain import OVERVIEW_HEADINGS
from dqs.cli.commands.knowledge.kb_diff_on import show_verdict_changes
from dqs.cli.options.basic import Json, Kb, NewName, Overwrite, Store, parse_map
from dqs.cli.options.tables import may_read, reads
from dqs.cli.terminal.printing import print_fields, print_json, print_listing, print_table, tell
from dqs.errors import NotFoundError
from dqs.jobs.kb_names import short_hash
from dqs.jobs.session import Session
from dqs.messages import Message
from dqs.tables.places import Source

app = typer.Typer(help="Create, publish, compare and move knowledge bases.")

Folder = Annotated[str, Argument(metavar="DIR", help="A folder, or a .zip file.")]


@app.command()
def create(
    name: Annotated[str, Argument(metavar="NAME", help="The new knowledge base.")],
    from_: Annotated[
        str | None, Option("--from", metavar="KB", help="Start as a copy of this one.")
    ] = None,
    description: Annotated[str | None, Option(help="What it is for.")] = None,
    store: Store = None,
) -> None:
    """Create a knowledge base."""
    from dqs.jobs.knowledge import bases

    bases.create(Session(store), name, from_=from_, description=description)
    tell(f"Created {name}.")
    if from_:
        _tell_of_decisions_left_behind(Session(store), from_)


@app.command("list")
def list_(as_json: Json = False, store: Store = None) -> None:
    """List the knowledge bases, each with its newest version."""
    from dqs.jobs.knowledge import bases, stores

    session = Session(store)
    print_listing(bases.list_bases(session), ["Name", "Version", "Description"], as_json)
    try:
        stores.check(session)
    except NotFoundError as missing:
        tell(missing.message)


@app.command()
def show(name: Kb, as_json: Json = False, store: Store = None) -> None:
    """Show the draft, or the version KB@N, with its domains."""
    from dqs.jobs.knowledge import bases

    details = bases.show(Session(store), name)
    if as_json:
        print_json(details)
        return
    fields = details._asdict()
    del fields["domains"]
    print_fields({field: value for field, value in fields.items() if value is not None})
    if details.domains:
        print()
        print_listing(details.domains, OVERVIEW_HEADINGS, as_json)


@app.command()
def publish(
    name: Kb,
    message: Annotated[str, Option("--message", "-m", help="What changed, and why.")] = "",
    store: Store = None,
) -> None:
    """Freeze the draft as the next version."""
    from dqs.jobs.knowledge import bases

    publication = bases.publish(Session(store), name, message)
    label = f"{publication.name}@{publication.version} ({short_hash(publication.content_hash)})"
    if publication.new:
        tell(f"Published {label}.")
        kb_history.tell_frozen_edits(Session(store), f"{publication.name}@{publication.version}")
    else:
        tell(f"Nothing to publish: the draft equals {label}.")


for command in kb_history.changes, kb_history.log, kb_history.undo, kb_history.revert:
    app.command()(command)


@app.command()
def versions(name: Kb, as_json: Json = False, store: Store = None) -> None:
    """List the published versions."""
    from dqs.jobs.knowledge import bases

    published = bases.versions(Session(store), name)
    if not as_json:
        published = [
            version._replace(content_hash=short_hash(version.content_hash)) for version in published
        ]
    print_listing(published, ["Version", "Published", "By", "Message", "Hash"], as_json)


@app.command()
def restore(
    version: Annotated[str, Argument(metavar="KB@N", help="A published version.")],
    store: Store = None,
) -> None:
    """Replace the draft, and its unpublished changes, with a published version."""
    from dqs.jobs.knowledge import bases

    bases.restore(Session(store), version)
    tell(f"The draft now equals {version}. Publish it to make it the newest version.")


@app.command()
@may_read
def diff(
    old: Annotated[str, Argument(metavar="A", help="KB, KB@N, KB@HASH, KB@draft or a folder.")],
    new: Annotated[
        str | None, Argument(metavar="[B]", help="Likewise. Default: the draft of A.")
    ] = None,
    source: Source | None = None,
    map: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=DOMAIN", help="A column of that table, and its domain."),
    ] = None,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Show what changed from A to B, or with --on, which values of a table get another verdict."""
    from dqs.jobs.knowledge import bases

    if bool(source) != bool(map):
        raise typer.BadParameter("Give both or neither.", param_hint="--on and --map")
    if source:
        show_verdict_changes(Session(store), old, new, source, parse_map(map or []), as_json)
        return
    changes = bases.diff(Session(store), old, new)
    if changes or as_json:
        print_listing(changes, kb_history.CHANGE_HEADINGS, as_json)
    else:
        tell("No differences.")


@app.command()
def export(name: Kb, folder: Folder, overwrite: Overwrite = False, store: Store = None) -> None:
    """Write the newest version, KB@N or KB@draft as a folder of text files."""
    from dqs.jobs.knowledge import bases

    label = bases.export(Session(store), name, folder, overwrite=overwrite)
    tell(f"Exported {label} to {folder}.")
    _tell_of_decisions_left_behind(Session(store), name)


@app.command("import")
def import_(
    folder: Folder,
    name: Annotated[str | None, Option(help="Default: the name in the folder.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace the draft of an existing knowledge base.")
    ] = False,
    store: Store = None,
) -> None:
    """Read an exported folder into a draft."""
    from dqs.jobs.knowledge import bases

    name = bases.import_(Session(store), folder, name=name, replace=replace)
    tell(f"Imported the draft of {name}. Publish it with `dqs kb publish {name}`.")


@app.command()
@reads
def learn(
    name: Kb,
    source: Source,
    map: Annotated[
        list[str] | None,
        Option(
            metavar="X=DOMAIN", help="Learn only from X_Source, into this domain. May be repeated."
        ),
    ] = None,
    store: Store = None,
) -> None:
    """Learn from a cleansing result, of Data Quality Services or of dqs."""
    from dqs.jobs.knowledge import learning

    results = learning.learn(Session(store), name, source, map=parse_map(map or []))
    headings = ["Domain", "Added to the draft", "Queued for review", "Skipped"]
    rows = [[result.domain, result.added, result.queued, result.skipped] for result in results]
    print_table(headings, rows, sys.stderr)
    for result in results:
        for conflict in result.conflicts:
            tell(Message(f"Not added to {result.domain}: ", conflict))


@app.command()
def rename(name: Kb, new_name: NewName, store: Store = None) -> None:
    """Rename a knowledge base, keeping its versions."""
    from dqs.jobs.knowledge import bases

    bases.rename(Session(store), name, new_name)
    tell(f"Renamed {name} to {new_name}.")


@app.command()
def describe(
    name: Kb,
    description: Annotated[str, Argument(metavar="TEXT", help="What it is for.")],
    store: Store = None,
) -> None:
    """Change the description of a knowledge base."""
    from dqs.jobs.knowledge import bases

    bases.describe(Session(store), name, description)
    tell(f"Changed the description in the draft of {name}.")


@app.command()
def delete(
    name: Kb,
    yes: Annotated[bool, Option("--yes", "-y", help="Even with versions or decisions.")] = False,
    store: Store = None,
) -> None:
    """Delete a knowledge base with its versions, its history and its decisions on pairs."""
    from dqs.jobs.knowledge import bases

    if not yes and sys.stdin.isatty():
        at_stake = bases.lost_by_deleting(Session(store), name)
        question = f"Delete {name} and its {at_stake}?" if at_stake else f"Delete {name}?"
        yes = typer.confirm(question, abort=True, err=True)
    bases.delete(Session(store), name, yes=yes)
    tell(f"Deleted {name}.")


def _tell_of_decisions_left_behind(session: Session, name: str) -> None:
    from dqs.jobs.pairs import deciding

    for note in deciding.left_behind(session, name):
        tell(note)
