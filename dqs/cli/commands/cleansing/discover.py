"""The `dqs discover` command, which learns what a column holds and queues that for review."""

from typing import Annotated

from typer import Option

from dqs.cli.options.basic import Json, Map, Store, parse_map
from dqs.cli.options.tables import reads
from dqs.cli.terminal.printing import print_json, print_table, tell
from dqs.cli.terminal.progress import showing_progress
from dqs.jobs.session import Session
from dqs.tables.places import Source


@reads
def discover(
    source: Source,
    kb: Annotated[str, Option("--kb", metavar="KB", help="The knowledge base that is to learn.")],
    map: Map,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Profile columns, cluster their spellings, and queue them for review."""
    from dqs.jobs.review import discovering

    mapping = parse_map(map)
    with showing_progress("records") as progress:
        profiles, notes = discovering.discover(
            Session(store), source, kb, mapping, progress=progress
        )
    if as_json:
        print_json(profiles)
    else:
        headings = ["Domain", "Cells", "Blank", "Spellings", "Known cells", "New values", "Errors"]
        print_table(headings, [[name, *profile] for name, profile in profiles.items()])
    for note in notes:
        tell(note)
