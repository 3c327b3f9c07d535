"""Saving the job of a command as a job file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import tomli_w

from dqs.errors import DqsError, InputError
from dqs.jobs import kb_names
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.faults import JobError
from dqs.jobs.job_files import layout, paths, reading
from dqs.jobs.job_files.layout import FORMAT, Options, Step
from dqs.jobs.job_files.passwords import Passwords
from dqs.jobs.job_files.variables import VARIABLE
from dqs.jobs.output import STANDARD_OUTPUT
from dqs.jobs.session import Session
from dqs.messages import Command, Message, Option, Remedy
from dqs.system.urls import is_url
from dqs.tables.places import Destination, Source
from dqs.tables.writing import refuse_overlap, staged_text

_HEADING = f"# A job for {Command('run').as_line()}. Paths are relative to this file."


@contextmanager
def saving(session: Session, job: Step, location: str) -> Iterator[list[str]]:
    """Save a job once the block, which runs it, has ended without an error. Yield notes on that.

    A match on the result of the cleanse in the file is added to it. Any other file that is there
    is replaced only if the job has `overwrite`.
    """
    if is_url(location) or location in ("", STANDARD_OUTPUT):
        raise InputError("A job is saved to a file, such as job.toml.")
    path = Path(location)
    text, is_added, variables = _compose(session, job, path)
    may_replace = is_added or bool(job.output and job.output.overwrite)
    destination = Destination(location, overwrite=may_replace)
    for source in vars(job).values():
        if isinstance(source, Source):
            refuse_overlap(source, [*vars(job.destinations).values(), destination])
    with staged_text(destination) as write:
        write(text)
        done = f"Added the match to {location}" if is_added else f"Saved the job as {location}"
        yield [Message(f"{done}. Run it with ", Command("run", (location,)), "."), *variables]


class _NewFile(NamedTuple):
    text: str
    is_added: bool  # the earlier text is all there, with the step after it
    variables: list[str]  # a line on each variable that stands for a password


def _compose(session: Session, job: Step, path: Path) -> _NewFile:
    """Make the text of the file. A step that is there stays, if the match follows the cleanse."""
    old_text, old = _earlier_job(path)
    name = layout.name_of(job)
    other_steps = {step: old[step] for step in layout.STEPS if step in old and step != name}
    passwords = Passwords(taken_names=VARIABLE.findall(str(other_steps)))
    new = _document(session, job, path.parent, passwords)
    is_added = False
    if name == "match" and _reads_result(new, old):
        del new["match"]["source"]
        has_same_store = _is_same_place(new.get("store", ""), old.get("store", ""))
        is_added = has_same_store and "match" not in old
        new = {"match": new["match"]} if is_added else old | new
    elif name == "cleanse" and reading.match_reads_result(old):
        new |= other_steps

    body = tomli_w.dumps(new)
    variables = [
        f"No password is saved: set the environment variable {variable} to {meaning}."
        for variable, meaning in passwords.variables.items()
        if variable in VARIABLE.findall(body)
    ]
    start = [*old_text.rstrip().splitlines(), ""] if is_added else [_HEADING]
    comments = [f"# {' '.join(line.split())}" for line in variables]
    return _NewFile("\n".join([*start, *comments, body]), is_added, variables)


def _earlier_job(path: Path) -> tuple[str, Options]:
    """Return the text and the content of the job file that is at a path, if one is."""
    if path.is_file():
        with suppress(DqsError):
            text = reading.text_of(path)
            return text, reading.parse(text, path)
    return "", {}


def _document(session: Session, job: Step, folder: Path, passwords: Passwords) -> Options:
    """Lay out a file with this one step."""

    def saved_place(location: str) -> str:
        return passwords.out_of_location(paths.relative(location, folder))

    data = _for_every_night(job).to_data()
    options = {layout.key_of(option): value for option, value in data.items()}
    options = layout.with_places_changed(type(job), options, saved_place)
    for section, internal in layout.SET_BY_THE_FACE.items():
        options.get(section, {}).pop(internal, None)
        if query := options.get(section, {}).get("query"):
            options[section]["query"] = passwords.out_of_query(query)
    if job.kb and (kb_folder := session.folder_named(job.kb)):
        kb = paths.relative_path(str(kb_folder), folder)
        options["kb"] = kb if kb_names.is_path(kb) else f"./{kb}"
    document: Options = {"format": FORMAT}
    if session.location:
        document["store"] = saved_place(os.path.expanduser(session.location))  # noqa: PTH111
    document[layout.name_of(job)] = options
    written: Options = layout.with_texts_changed(document, passwords.written)
    return written


def _for_every_night(job: Step) -> Step:
    """Let a job replace its outputs, which from the second night on are those of the first.

    Starting over is for one run, and is not kept.
    """
    if isinstance(job, CleanseJob) and job.full:
        try:
            job = replace(job, full=False)
        except JobError:
            raise InputError(
                Message("A saved job with ", Option("since"), " keeps the rows of earlier nights."),
                remedy=Remedy("Give ", Option("merge", True), " or ", Option("append", True), "."),
            ) from None
    if job.output and any(
        place and place.location != STANDARD_OUTPUT for place in vars(job.destinations).values()
    ):
        with suppress(JobError):  # as when it only appends to a table, and has nothing to replace
            return replace(job, output=replace(job.output, overwrite=True))
    return job


def _reads_result(new: Options, old: Options) -> bool:
    """Whether the match of one file has as its source the result of another's cleanse."""
    source = new["match"]["source"]
    cleanse = old.get("cleanse")
    if not isinstance(cleanse, dict):
        return False
    its_source, output = (_as_section(cleanse.get(name)) for name in ("source", "output"))
    location = output.get("location")
    table = its_source.get("table") if cleanse.get("in_place") else output.get("to_table")
    if location is None and table:
        location = its_source.get("location")
    return (
        _is_same_place(location, source["location"])
        and source.get("table") == table
        and source.keys() <= {"location", "table", "encoding", "delimiter"}
    )


def _is_same_place(first: object, second: object) -> bool:
    """Compare two locations as written, in which one password may have two variables."""
    return VARIABLE.sub("$", str(first)) == VARIABLE.sub("$", str(second))


def _as_section(written: object) -> Options:
    return written if isinstance(written, dict) else {"location": written}
