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


def check_nightly_options(
    output: Output, *, key: Sequence[str], merge: bool, since: str | None, full: bool
) -> None:
    """Refuse each of these options that lacks another, or contradicts one."""
    faults = Faults()
    if merge and not key:
        faults.add(
            InputError(Message(_MERGE, " needs ", Option("key"), ", to know a record again."))
        )
    if merge and output.append:
        faults.add(InputError(Message(_MERGE, " cannot go with ", _APPEND, ".")))
    if key and output.append and not (merge or since):
        cause = Message(_APPEND, " adds every record, whatever its ", Option("key"), ".")
        faults.add(InputError(cause, remedy=Remedy("Give ", _MERGE, " in its place.")))
    if key and output.to_table and not (merge or since or output.append or output.overwrite):
        cause = Message(Option("key"), " does nothing by itself.")
        remedy = Remedy("To update the rows that have the key, give ", _MERGE, " too.")
        faults.add(InputError(cause, remedy=remedy))
    if full and not (since or merge):
        faults.add(
            InputError(Message(_FULL, " starts a job with ", _SINCE, " over, and this has none."))
        )
    if (merge or since) and not output.to_table:
        faults.add(no_table_error(merge))
    elif since and not (merge or output.append or (full and output.overwrite)):
        cause = Message(_SINCE, " reads only the new records, so the table must keep its old ones.")
        starting_over = Message("start over with ", _FULL, " and ", _OVERWRITE)
        remedy = Remedy("Give ", _MERGE, " or ", _APPEND, ", or ", starting_over, ".")
        faults.add(InputError(cause, remedy=remedy))
    faults.raise_if_any()


def no_table_error(merge: bool) -> InputError:
    """Make the error for a job with `merge` or `since` whose result is not a table."""
    return InputError(
        Message(_MERGE if merge else _SINCE, " writes to a database table."),
        remedy=Remedy("Name one with ", Option("to_table"), "."),
    )
