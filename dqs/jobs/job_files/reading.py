"""Reading a job file. People edit it, so all its faults are reported at once."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from dqs.errors import DqsError, InputError, NotFoundError, counted, not_found
from dqs.jobs import kb_names
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.faults import Faults, JobError, WrongValueError, check_type
from dqs.jobs.job_files import layout, paths, variables
from dqs.jobs.job_files.layout import FORMAT, STEPS, Options, Step
from dqs.jobs.output import STANDARD_OUTPUT
from dqs.jobs.session import Session, StoreLocation
from dqs.messages import Message
from dqs.tables.places import Destination, Source
from dqs.tables.writing import refuse_overlap

_MOST_BYTES = 1_000_000
_TOP_KEYS = ("format", "store", *STEPS)


@dataclass(frozen=True)
class JobFile:
    """A job file that has been read: its steps in order, and the store if it names one."""

    path: Path
    store: str | None
    steps: list[Step]
    match_reads_result: bool

    @property
    def cleansed_sources(self) -> list[Source]:
        """The source of its cleanse, if it has one, which its match must not write either."""
        return [step.needed_source() for step in self.steps if isinstance(step, CleanseJob)]

    def session(self, store: StoreLocation = None) -> Session:
        """Make the session for its steps. A `store` that is given counts before the file's."""
        return Session(store or self.store, kb_root=self.path.absolute().parent)


class FileFaults:
    """Collects the faults of a job file, each with the step that it is in."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.lines: list[str] = []

    @contextmanager
    def collecting(self, step_name: str = "") -> Iterator[None]:
        """Note the error that ends this block, and go on after it."""
        try:
            yield
        except DqsError as error:
            place = f"[{step_name}] " if step_name else ""
            for fault in error.faults if isinstance(error, JobError) else [error]:
                details = [part for problem in fault.problems for part in (" ", problem)]
                self.lines.append(Message(place, fault.message, *details))

    def raise_if_any(self) -> None:
        """Raise one error that lists all the faults, if there are any."""
        if self.lines:
            raise InputError(f"{self._path} has {counted(len(self.lines), 'fault')}:", self.lines)


def read(
    location: str | os.PathLike[str], *, full: bool = False, to_terminal: bool = False
) -> JobFile:
    """Read a job file, with its variables filled in and its paths resolved.

    With `full`, a cleanse that has `since` starts over. `to_terminal` says that standard output is
    a terminal, as in `Output`.
    """
    path = Path(location)
    document = parse(text_of(path), path)
    folder = path.absolute().parent
    faults = FileFaults(path)
    with faults.collecting():
        _check_top_level(document)
    store = None
    with faults.collecting():
        store = _store(document.get("store"), folder)

    reads_result = match_reads_result(document)
    steps: list[Step] = []
    for name, kind in STEPS.items():
        if name not in document:
            continue
        with faults.collecting(name):
            source = None
            if name == "match" and reads_result:
                # If the cleanse is faulty, any source lets the match's own faults be found.
                source = _result_of(steps[0]) if steps else {"location": "sqlite://", "table": "t"}
            steps.append(_step(kind, document[name], folder, source, to_terminal))
    with faults.collecting():
        refuse_overlap(None, [place for step in steps for place in destinations_of(step)])
    with faults.collecting():
        _refuse_shared_tables(steps)
    faults.raise_if_any()
    if full:
        steps = [_starting_over(step) for step in steps]
    return JobFile(path, store, steps, reads_result)


def text_of(path: Path) -> str:
    """Read the text of a job file."""
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise InputError(f"{path} is over 1 MB, which is too large for a job file.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8.", remedy="Save it as UTF-8.") from None


def parse(text: str, path: Path) -> Options:
    """Parse a job file as it is written, and refuse a format that this release does not know."""
    try:
        document = tomllib.loads(text)
        layout.with_texts_changed(document, str)  # dotted keys nest deeper than Python can follow
    except RecursionError:
        raise InputError(f"Cannot read {path}: its tables are nested too deeply.") from None
    except ValueError as error:
        is_escape = any(word in str(error) for word in ("Unescaped", "hex value", "Escaped"))
        remedy = paths.BACKSLASH_REMEDY if is_escape else None
        raise InputError(f"Cannot read {path} as TOML: {error}.", remedy=remedy) from None
    format = document.get("format")
    if isinstance(format, int) and format > FORMAT:
        raise InputError(f"{path} is for a newer dqs.", remedy="Upgrade dqs to run it.")
    return document


def match_reads_result(document: Options) -> bool:
    """Tell whether a file has a cleanse, and then a match that names no source of its own."""
    match = document.get("match")
    return "cleanse" in document and isinstance(match, dict) and "source" not in match


def _check_top_level(document: Options) -> None:
    faults = Faults()
    if document.get("format") != FORMAT or isinstance(document["format"], bool):
        faults.add(InputError(f"It needs `format = {FORMAT}` at its top, without quotes."))
    for key in document:
        if key not in _TOP_KEYS:
            faults.add(not_found("key", key, _TOP_KEYS, "a job file"))
    if not STEPS.keys() & document.keys():
        faults.add(InputError("It has neither a [cleanse] nor a [match]."))
    faults.raise_if_any()


def _store(store: Any, folder: Path) -> str | None:
    check_type("store", store, str | None)
    if store is None:
        return None
    faults = Faults()
    location = variables.expanded(store, faults)
    faults.raise_if_any()
    return paths.resolved(location, folder)


def _starting_over(step: Step) -> Step:
    """A step without `since` reads all of its source anyway."""
    return replace(step, full=True) if isinstance(step, CleanseJob) and step.since else step


def destinations_of(step: Step) -> list[Destination]:
    """List the files and the tables that a step writes."""
    places = vars(step.destinations).values()
    return [
        place
        for place in places
        if isinstance(place, Destination) and place.location != STANDARD_OUTPUT
    ]


def _refuse_shared_tables(steps: list[Step]) -> None:
    """Refuse a match that would write over a table which the cleanse has just written."""
    written: set[tuple[str, str]] = set()
    for step in steps:
        tables = {(place.location, place.table) for place in destinations_of(step) if place.table}
        if shared := written & tables:
            _, table = min(shared)
            raise InputError(
                f"The cleanse and the match both write the table {table}.",
                remedy="Give each its own.",
            )
        written |= tables


def _result_of(cleanse: Step) -> Options:
    """Describe the result of a cleanse as the source of the match that follows it."""
    assert isinstance(cleanse, CleanseJob)
    if cleanse.in_place:
        table = cleanse.needed_source()
        return {"location": table.location, "table": table.table}
    result = cleanse.destinations.result
    if result is None or result.location == STANDARD_OUTPUT:
        raise InputError(
            "It has no source, and the cleanse before it keeps no result.",
            remedy="Give the cleanse a file or a table as its output.",
        )
    source = {"location": result.location, "table": result.table}
    if result.is_delimited:
        source |= {"encoding": result.encoding, "delimiter": result.delimiter}
    return source


def _step(
    kind: type[Step], written: object, folder: Path, source: Options | None, to_terminal: bool
) -> Step:
    """Make the description of one step. `source` is given to a step that names none."""
    if not isinstance(written, dict):
        raise InputError("It must be one table of options.")
    faults = Faults()
    options = layout.with_texts_changed(written, partial(variables.expanded, faults=faults))
    options = _with_whole_sections(kind, options, faults)

    def resolved(location: str) -> str:
        with faults.collecting():
            return paths.resolved(location, folder)
        return location

    options = layout.with_places_changed(kind, options, resolved)
    if isinstance(options.get("kb"), str) and kb_names.is_path(options["kb"]):
        options["kb"] = resolved(options["kb"])
    if source:
        options["source"] = source
    needed = ["source", *(field.name for field in fields(kind) if field.default is MISSING)]
    missing = [name for name in needed if name not in options]
    for name in missing:
        faults.add(InputError(f"It lacks `{name}`."))
    if isinstance(output := options.setdefault("output", {}), dict):
        output["to_terminal"] = to_terminal
    if "with" in options and "with_" in kind.SECTIONS:
        options["with_"] = options.pop("with")

    try:
        step = kind.from_data(options)
    except JobError as error:
        is_incomplete = faults.any_noted
        for fault in error.faults:
            if not (is_incomplete and _may_follow_from_a_gap(fault, missing)):
                faults.add(fault)
    faults.raise_if_any()
    return step


def _may_follow_from_a_gap(fault: DqsError, missing: list[str]) -> bool:
    """Whether a fault may only be the effect of a missing option or variable, and so mislead."""
    if isinstance(fault, WrongValueError):
        return fault.option.name in missing
    return not isinstance(fault, NotFoundError)


def _with_whole_sections(kind: type[Step], options: Options, faults: Faults) -> Options:
    """Read `source = "a.csv"` as a section with that location, and refuse misplaced keys."""
    options = dict(options)
    own_options = {layout.key_of(field.name) for field in fields(kind)}
    for name in list(options):
        if name not in own_options and name in layout.KEYS_IN_SECTIONS:
            faults.add(InputError(f"Write `{name}` as `{layout.KEYS_IN_SECTIONS[name]}`."))
            del options[name]
    for name in map(layout.key_of, kind.SECTIONS):
        section = options.get(name)
        if isinstance(section, str):
            options[name] = {"location": section}
        elif isinstance(section, dict) and (internal := layout.SET_BY_THE_FACE[name]) in section:
            faults.add(not_found("option", internal, [], f"the {name}"))
    return options
