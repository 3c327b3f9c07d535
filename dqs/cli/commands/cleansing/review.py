"""The `dqs review` commands, which list the candidates in the queue and decide on them."""

from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Json, Kb, Limit, Offset, Store
from dqs.cli.options.groups import expanding
from dqs.cli.options.tables import reads, writes
from dqs.cli.terminal.printing import print_listing, print_table, tell
from dqs.errors import counted, quoted
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.messages import Message
from dqs.tables.places import Source

if TYPE_CHECKING:
    from dqs.jobs.review.deciding import ReviewResult
    from dqs.store.drafts.queue.filters import Filter

app = typer.Typer(help="Decide on the values that jobs have proposed.")

# Each heading of the log, with the field of a decision that it shows.
_LOG_COLUMNS = {
    "Id": "id",
    "Domain": "domain",
    "Value": "value",
    "Decision": "action",
    "Of": "target",
    "By": "decided_by",
    "When": "decided_at",
    "Undone": "undone_at",
}

Ids = Annotated[list[int] | None, Argument(metavar="[ID...]", help="Candidates, by their ids.")]
OneDomain = Annotated[str | None, Option("--domain", metavar="NAME", help="Only this domain's.")]


def _filter(
    domain: OneDomain = None,
    proposed: Annotated[
        Literal["new", "synonym", "error", "placeholder"] | None,
        Option(help="Only those proposed as this."),
    ] = None,
    target: Annotated[
        str | None, Option(metavar="VALUE", help="Only those proposed for this value.")
    ] = None,
    min_count: Annotated[
        int | None, Option(metavar="N", help="Only those seen at least so often.")
    ] = None,
    max_count: Annotated[
        int | None, Option(metavar="N", help="Only those seen at most so often.")
    ] = None,
    min_confidence: Annotated[
        float, Option(metavar="0..1", help="Only those at least so sure.")
    ] = 0,
    max_confidence: Annotated[
        float | None, Option(metavar="0..1", help="Only those at most so sure.")
    ] = None,
    search: Annotated[
        str | None, Option(metavar="TEXT", help="Only those whose value holds this.")
    ] = None,
) -> "Filter":
    """Gather the options that narrow the candidates."""
    from dqs.store.drafts.queue.filters import Filter

    return Filter(
        domain=domain,
        proposed=proposed,
        target=target,
        min_count=min_count,
        max_count=max_count,
        min_confidence=min_confidence,
        max_confidence=max_confidence,
        search=search,
    )


filters = expanding("wanted", _filter)
All = Annotated[bool, Option("--all", help="Every open candidate.")]
Cluster = Annotated[bool, Option("--cluster", help="Also the errors proposed for them.")]


@app.command("list")
@filters
def list_(
    kb: Kb,
    wanted: "Filter",
    offset: Offset = 0,
    limit: Limit = None,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """List the open candidates, the most frequent first, cluster by cluster."""
    from dqs.jobs.review import listing

    candidates = listing.list_candidates(Session(store), kb, wanted, offset=offset, limit=limit)
    headings = ["Id", "Domain", "Value", "Count", "Proposed", "Of", "Confidence", "From"]
    rows = [candidate.as_json() for candidate in candidates] if as_json else candidates
    print_listing(rows, headings, as_json)


@app.command()
def start(kb: Kb, domain: OneDomain = None, store: Store = None) -> None:
    """Decide one by one, with single keys."""
    from dqs.cli.commands.cleansing.review_keys import walk

    walk(Session(store), kb, domain)


@app.command()
@filters
def approve(
    kb: Kb,
    wanted: "Filter",
    ids: Ids = None,
    all: All = False,
    cluster: Cluster = False,
    as_: Annotated[
        Literal["new", "synonym", "error", "placeholder"] | None,
        Option("--as", help="Default: as proposed."),
    ] = None,
    of: Annotated[str | None, Option(metavar="VALUE", help="Whose synonym or error it is.")] = None,
    store: Store = None,
) -> None:
    """Add candidates to the draft."""
    from dqs.jobs.review import queue

    selected = queue.Selection(ids or (), all, cluster, wanted)
    _tell("Approved", queue.approve(Session(store), kb, selected, as_=as_, of=of))


@app.command("reject", help="Turn candidates down. They are not proposed or guessed again.")
@app.command("invalid", help="Add candidates to the draft as invalid values.")
@app.command("exclude", help="Add candidates to the draft's exclusions.")
@filters
def turn_down(
    context: typer.Context,
    kb: Kb,
    wanted: "Filter",
    ids: Ids = None,
    all: All = False,
    cluster: Cluster = False,
    store: Store = None,
) -> None:
    """Run `reject`, `invalid` or `exclude`, which take the same options."""
    from dqs.jobs.review import queue

    jobs = {
        "reject": (queue.reject, "Rejected"),
        "invalid": (queue.invalid, "Marked as invalid"),
        "exclude": (queue.exclude, "Excluded"),
    }
    job, past_tense = jobs[context.info_name or ""]
    _tell(past_tense, job(Session(store), kb, queue.Selection(ids or (), all, cluster, wanted)))


@app.command()
def undo(kb: Kb, ids: Ids = None, store: Store = None) -> None:
    """Undo the decisions on some candidates, or else your last that were made together."""
    from dqs.jobs.review import queue

    undone = queue.undo(Session(store), kb, *ids or ())
    tell(f"Undid {counted(len(undone), 'decision')}.")


@app.command()
def log(
    kb: Kb, offset: Offset = 0, limit: Limit = None, as_json: Json = False, store: Store = None
) -> None:
    """List the decisions, newest first, with who made each and when."""
    from dqs.jobs.review import listing

    decisions = listing.log(Session(store), kb, offset=offset, limit=limit)
    rows = list(map(attrgetter(*_LOG_COLUMNS.values()), decisions))
    print_listing(decisions if as_json else rows, list(_LOG_COLUMNS), as_json)


@app.command()
@writes
@filters
def export(kb: Kb, output: Output, wanted: "Filter", store: Store = None) -> None:
    """Write the open candidates as a sheet for a colleague to fill in."""
    from dqs.jobs.review import sheets

    sheet = sheets.export(Session(store), kb, output.destination(Source("-")), wanted)
    if len(sheet):
        print_table(list(sheet.columns), sheet.astype(object).fillna("").to_numpy().tolist())
    tell(f"The sheet has {counted(sheet.attrs['length'], 'candidate')}.")
    for note in sheet.attrs["notes"]:
        tell(note)


@app.command("import")
@reads
def import_(
    kb: Kb,
    source: Source,
    by: Annotated[str | None, Option(metavar="NAME", help="Who filled it in, for the log.")] = None,
    store: Store = None,
) -> None:
    """Make the decisions in a sheet that was filled in."""
    from dqs.jobs.review import sheets

    _tell("Decided", sheets.import_(Session(store, actor=by), kb, source))


def _tell(verb: str, result: "ReviewResult") -> None:
    """Say how many decisions were made, what they added, and what was skipped."""
    advice = " Publish the draft to put that to use." if result.done else ""
    tell(f"{verb} {counted(result.done, 'candidate')}.{advice}")
    for target in result.new_targets:
        tell(f"  Added {quoted(target)} as a leading value.")
    for reason in result.skipped:
        tell(Message("  Skipped ", reason))
