"""The `dqs review` commands, which list the candidates in the queue and decide on them."""

from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from dqs.cli.options import Json, Kb, Limit, Offset, Store
from dqs.cli.printing import print_listing, print_table, tell
from dqs.cli.tables import expanding, reads, writes
from dqs.errors import counted, quoted
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.messages import Message
from dqs.tables.places import Source

if TYPE_CHECKING:
    from dqs.jobs.review.deciding import ReviewResult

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
MinConfidence = Annotated[float, Option(metavar="0..1", help="Only those at least so sure.")]


def _selection(
    all: Annotated[bool, Option("--all", help="Every open candidate.")] = False,
    cluster: Annotated[
        bool, Option("--cluster", help="Also the errors proposed for them.")
    ] = False,
    domain: OneDomain = None,
    min_confidence: MinConfidence = 0,
) -> dict[str, Any]:
    """Gather the options that say which candidates a decision is about."""
    return {"all": all, "cluster": cluster, "domain": domain, "min_confidence": min_confidence}


selects = expanding("selection", _selection)


@app.command("list")
def list_(
    kb: Kb,
    domain: OneDomain = None,
    min_confidence: MinConfidence = 0,
    offset: Offset = 0,
    limit: Limit = None,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """List the open candidates, the most frequent first, cluster by cluster."""
    from dqs.jobs.review import listing

    candidates = listing.list_candidates(
        Session(store), kb, domain=domain, min_confidence=min_confidence, offset=offset, limit=limit
    )
    headings = ["Id", "Domain", "Value", "Count", "Proposed", "Of", "Confidence", "From"]
    rows = [candidate.as_json() for candidate in candidates] if as_json else candidates
    print_listing(rows, headings, as_json)


@app.command()
def start(kb: Kb, domain: OneDomain = None, store: Store = None) -> None:
    """Decide one by one, with single keys."""
    from dqs.cli.review_keys import walk

    walk(Session(store), kb, domain)


@app.command()
@selects
def approve(
    kb: Kb,
    selection: dict[str, Any],
    ids: Ids = None,
    as_: Annotated[
        Literal["new", "synonym", "error", "placeholder"] | None,
        Option("--as", help="Default: as proposed."),
    ] = None,
    of: Annotated[str | None, Option(metavar="VALUE", help="Whose synonym or error it is.")] = None,
    store: Store = None,
) -> None:
    """Add candidates to the draft."""
    from dqs.jobs.review import queue

    selected = queue.Selection(ids or (), **selection)
    _tell("Approved", queue.approve(Session(store), kb, selected, as_=as_, of=of))


@app.command("reject", help="Turn candidates down. They are not proposed or guessed again.")
@app.command("invalid", help="Add candidates to the draft as invalid values.")
@app.command("exclude", help="Add candidates to the draft's exclusions.")
@selects
def turn_down(
    context: typer.Context, kb: Kb, selection: dict[str, Any], ids: Ids = None, store: Store = None
) -> None:
    """Run `reject`, `invalid` or `exclude`, which take the same options."""
    from dqs.jobs.review import queue

    jobs = {
        "reject": (queue.reject, "Rejected"),
        "invalid": (queue.invalid, "Marked as invalid"),
        "exclude": (queue.exclude, "Excluded"),
    }
    job, past_tense = jobs[context.info_name or ""]
    _tell(past_tense, job(Session(store), kb, queue.Selection(ids or (), **selection)))


@app.command()
def undo(kb: Kb, ids: Ids = None, store: Store = None) -> None:
    """Undo the decisions on some candidates, or else your last that were made together."""
    from dqs.jobs.review import queue

    tell(f"Undid {counted(queue.undo(Session(store), kb, *ids or ()), 'decision')}.")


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
def export(kb: Kb, output: Output, domain: OneDomain = None, store: Store = None) -> None:
    """Write the open candidates as a sheet for a colleague to fill in."""
    from dqs.jobs.review import sheets

    sheet = sheets.export(Session(store), kb, output.destination(Source("-")), domain=domain)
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
