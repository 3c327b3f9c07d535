"""Checking that the options of a cleanse in place go together."""

from typing import TYPE_CHECKING

from dqs.errors import InputError
from dqs.jobs.faults import Faults, WrongValueError, check_type
from dqs.jobs.output import Output
from dqs.messages import Message, Option, Remedy
from dqs.system.urls import is_url
from dqs.tables.places import Source

if TYPE_CHECKING:
    from dqs.jobs.cleanse.description import CleanseJob

_IN_PLACE = Option("in_place", True)


def check_in_place_options(job: "CleanseJob") -> None:
    """Refuse a job in place that has no table or no key, or that has options for a result."""
    check_type("changes_table", job.changes_table, str | None)
    if not job.in_place:
        if job.changes_table is not None:
            raise InputError(Message(Option("changes_table"), " needs ", _IN_PLACE, "."))
        return
    faults = Faults()

    def refuse(*complaint: str | Option, remedy: Remedy | None = None) -> None:
        faults.add(InputError(Message(_IN_PLACE, *complaint), remedy=remedy))

    if is_url(job.changes_table or ""):
        faults.add(WrongValueError("changes_table", job.changes_table, "Give a table's name."))
    if not (isinstance(job.source, Source) and job.source.table):
        remedy = Remedy("Give a URL and ", Option("table"), ".")
        refuse(" changes a database table, and never a file or a query.", remedy=remedy)
    if not job.key:
        refuse(" needs ", Option("key"), ", to find each record again.")
    if job.since:
        refuse(
            " reads all rows, so that none stays skipped. It cannot go with ", Option("since"), "."
        )
    output = job.output if isinstance(job.output, Output) else Output()
    for_a_result = {
        "output": output.location,
        "to_table": output.to_table,
        "append": output.append and not job.rejects_table,
        "merge": job.merge,
        "names": job.names,
    }
    for name, value in for_a_result.items():
        if value:
            refuse(" writes no result, and cannot go with ", Option(name), ".")
    faults.raise_if_any()
