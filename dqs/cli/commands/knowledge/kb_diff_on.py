"""`dqs kb diff --on`, which shows the values of a table that would get another verdict."""

from dqs.cli.terminal.printing import print_json, print_table, tell
from dqs.cli.terminal.progress import showing_progress
from dqs.errors import counted
from dqs.jobs.session import Session
from dqs.tables.places import Source


def show_verdict_changes(
    session: Session, old: str, new: str | None, source: Source, map: dict[str, str], as_json: bool
) -> None:
    """Print a line for each value that the two states judge differently."""
    from dqs.jobs.knowledge.impact import verdict_changes

    with showing_progress("records") as progress:
        changes = verdict_changes(session, old, new, source, map, progress)
    if as_json:
        print_json(changes)
        return
    if not changes:
        tell(f"No value of {source.name} gets another verdict.")
        return
    rows = [
        [
            change.column,
            change.value,
            change.records,
            *change.in_words(),
            change.reason_after,
        ]
        for change in changes
    ]
    print_table(["Column", "Value", "Records", "Before", "After", "Reason"], rows)
    cells = counted(sum(change.records for change in changes), "cell")
    tell(f"The verdict changes for {counted(len(changes), 'value')}, in {cells}.")
