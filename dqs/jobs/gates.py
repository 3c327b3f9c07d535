"""The gate on a result's number of records, which keeps an empty source from emptying a table."""

from collections.abc import Iterable

from dqs.errors import GateError, counted
from dqs.jobs.faults import WrongValueError
from dqs.messages import Message, Option, Remedy
from dqs.tables.places import Destination

FAILED = "fail-on"  # the outcome of a run that met a gate


def check_min_records(min_records: object) -> None:
    """Refuse a value that is not a number of records."""
    if min_records is not None and (type(min_records) is not int or min_records < 0):
        raise WrongValueError("min_records", min_records, "Give a whole number, from 0 up.")


def record_gates_met(
    count: int, min_records: int | None, destinations: Iterable[Destination | None]
) -> list[str]:
    """Say why a result of `count` records must not go to these places. The list is empty if it may.

    Without `min_records`, an empty result may go anywhere but in the place of records.
    """
    if min_records is not None:
        if count >= min_records:
            return []
        finding = f" is met: the result has {counted(count, 'record')}, and needs {min_records:,}."
        return [Message(Option("min_records"), finding)]
    if count:
        return []
    from dqs.tables.contents import has_records  # a job's description must not load the readers

    replaced = [place for place in destinations if place and place.overwrite]
    return [emptying_gate(place) for place in replaced if has_records(place)]


def emptying_gate(place: Destination) -> str:
    """Say that a destination which has records would be left without any."""
    remedy = Remedy("If that is intended, give ", Option("min_records", 0), ".")
    return Message(f"The result has no records, and would replace those of {place.name}. ", remedy)


def refuse_too_few(count: int, min_records: int | None, destination: Destination | None) -> None:
    """Raise a `GateError` if the gate is met. This is for a job that has no summary to say so."""
    check_min_records(min_records)
    for gate in record_gates_met(count, min_records, [destination]):
        raise GateError(gate)
