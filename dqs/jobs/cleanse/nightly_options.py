"""Which options go together in a cleanse that merges, or that reads only what is new."""

from collections.abc import Sequence

from dqs.errors import InputError
from dqs.jobs.faults import Faults
from dqs.jobs.output import Output
from dqs.messages import Message, Option, Remedy

_MERGE = Option("merge", True)
_APPEND = Option("append", True)
_OVERWRITE = Option("overwrite", True)
_FULL = Option("full", True)
_SINCE = Option("since")
_KEY = Option("key")


def check_nightly_options(
    output: Output, *, key: Sequence[str], merge: bool, since: str | None, full: bool
) -> None:
    """Refuse each of these options that lacks another, or contradicts one."""
    faults = Faults()

    def refuse(*cause: str | Option, remedy: Remedy | None = None) -> None:
        faults.add(InputError(Message(*cause), remedy=remedy))

    if merge and not key:
        refuse(_MERGE, " needs ", _KEY, ", to know a record again.")
    if merge and output.append:
        refuse(_MERGE, " cannot go with ", _APPEND, ".")
    if key and not (merge or since):
        if output.append:
            remedy = Remedy("Give ", _MERGE, " in its place.")
            refuse(_APPEND, " adds every record, whatever its ", _KEY, ".", remedy=remedy)
        elif output.to_table and not output.overwrite:
            remedy = Remedy("To update the rows that have the key, give ", _MERGE, " too.")
            refuse(_KEY, " does nothing by itself.", remedy=remedy)
    if full and not (since or merge):
        refuse(_FULL, " starts a job with ", _SINCE, " over, and this has none.")
    if (merge or since) and not output.to_table:
        faults.add(no_table_error(merge))
    elif since and not (merge or output.append or (full and output.overwrite)):
        starting_over = Message("start over with ", _FULL, " and ", _OVERWRITE)
        refuse(
            _SINCE,
            " reads only the new records, so the table must keep its old ones.",
            remedy=Remedy("Give ", _MERGE, " or ", _APPEND, ", or ", starting_over, "."),
        )
    faults.raise_if_any()


def no_table_error(merge: bool) -> InputError:
    """Make the error for a job with `merge` or `since` whose result is not a table."""
    return InputError(
        Message(_MERGE if merge else _SINCE, " writes to a database table."),
        remedy=Remedy("Name one with ", Option("to_table"), "."),
    )
