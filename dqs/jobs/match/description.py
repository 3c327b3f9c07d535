"""The description of a match. Every face makes one, and here alone it is checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

from dqs.errors import InputError
from dqs.jobs.description import JobDescription, checked_flag, checked_map, file_destination
from dqs.jobs.faults import Faults, WrongValueError, check_type
from dqs.jobs.output import Output
from dqs.messages import Message, Option, Remedy
from dqs.system.urls import is_url
from dqs.tables.places import Destination, Source

_ONLY_FOR_LINKING = ("with_key", "with_column", "one_to_one")
_ONLY_FOR_DUPLICATES = ("survive", "golden", "golden_table", "previous", "previous_table")


@dataclass(frozen=True)
class Destinations:
    """The places that a match writes to. Without `result`, the result is only previewed."""

    result: Destination | None = None
    golden: Destination | None = None
    pairs: Destination | None = None
    report: Destination | None = None
    summary: Destination | None = None


@dataclass(frozen=True, kw_only=True)
class MatchJob(JobDescription):
    """Which records to match, on which columns, and where the results go.

    Making one raises a `JobError` that lists all its faults. `with_` is the other table, if two
    are linked. Each of `on` is `COLUMN` or `COLUMN:ROLE`, and each of `survive` is `RULE` or
    `COLUMN=RULE`. `with_column` gives a column's name in the other table. A `policy` supplies
    the options that are not given.
    """

    SECTIONS: ClassVar = {"source": Source, "with_": Source, "output": Output}
    EXTRA_PLACES: ClassVar = (
        *("golden", "golden_table", "pairs", "pairs_table"),
        *("previous", "previous_table", "report", "summary"),
    )

    key: str | None = None
    on: Sequence[str] = ()
    must: Sequence[str] = ()
    kb: str | None = None
    policy: str | None = None
    map: Mapping[str, str] | None = None
    with_: Source | None = None
    with_key: str | None = None
    with_column: Mapping[str, str] | None = None
    one_to_one: bool = False
    survive: Sequence[str] = ()
    previous: str | None = field(default=None, repr=False)
    previous_table: str | None = None
    golden: str | None = field(default=None, repr=False)
    golden_table: str | None = None
    pairs: str | None = field(default=None, repr=False)
    pairs_table: str | None = None
    report: str | None = None
    summary: str | None = None

    def __post_init__(self) -> None:
        faults = Faults()
        for name in "key", "with_key", "kb", "policy":
            with faults.collecting():
                check_type(name, getattr(self, name), str | None)
        for name in "on", "must", "survive":
            with faults.collecting():
                self._keep(name, _checked_texts(name, getattr(self, name)))
        with faults.collecting():
            _check_rules(self.survive)
        with faults.collecting():
            self._keep("with_column", _checked_pairing(self.with_column))
        with faults.collecting():
            self._keep("one_to_one", checked_flag("one_to_one", self.one_to_one))
        with faults.collecting():
            self._check_map()
        if self.policy is not None and self.kb is None:
            remedy = Remedy("Name it with ", Option("kb"), ".")
            faults.add(InputError("A policy is kept in a knowledge base.", remedy=remedy))
        with faults.collecting():
            self._check_result_options()
        with faults.collecting():
            self._check_places()
        faults.raise_if_any()

    def check_mode(self, *, linking: bool, has_previous: bool) -> None:
        """Refuse options that do not fit the tables given, which a caller may hand over itself."""
        faults = Faults()
        if linking:
            misfits = [name for name in _ONLY_FOR_DUPLICATES if getattr(self, name)]
            complaint = " is for the duplicates in one table, and cannot go with "
        else:
            misfits = [name for name in _ONLY_FOR_LINKING if getattr(self, name)]
            complaint = " is for linking two tables, and needs "
        for name in misfits:
            faults.add(InputError(Message(Option(name), complaint, Option("with_"), ".")))
        if has_previous and self.policy is None:  # a policy may yet bring the key
            with faults.collecting():
                self.check_key_for_previous()
        faults.raise_if_any()

    def check_key_for_previous(self) -> None:
        """Refuse a job that has a previous result, unless it names a key."""
        if self.key is None:
            raise InputError(
                "Records cannot be found in a previous result without a key.",
                remedy=Remedy("Name its column with ", Option("key"), "."),
            )

    @cached_property
    def destinations(self) -> Destinations:
        """The places that the options add up to."""
        if self.source is None or self.output is None:
            return Destinations()
        overwrite = self.output.overwrite
        # Beside `append`, `overwrite` can only mean the places other than the result's table.
        for_result = replace(self.output, overwrite=overwrite and not self.output.append)
        result = replace(for_result, to_encoding=None, to_delimiter=None).destination(self.source)
        places = {"result": result}
        for name in "golden", "pairs":
            if named_place := self._named_place(name):
                location, table = named_place
                appends = self.output.append and table is not None
                places[name] = Destination(
                    location,
                    table,
                    overwrite=overwrite and not appends,
                    append=appends,
                    verbatim=self.output.verbatim,
                )
        styled = dict(zip(places, self.output.styled(list(places.values())), strict=True))
        if result.preview:
            del styled["result"]
        return Destinations(
            **styled,
            report=file_destination(self.report, overwrite),
            summary=file_destination(self.summary, overwrite),
        )

    @cached_property
    def previous_source(self) -> Source | None:
        """The earlier result whose cluster ids are kept, if there is one."""
        named_place = self._named_place("previous")
        return Source(*named_place) if named_place else None

    def _named_place(self, option: str) -> tuple[str, str | None] | None:
        """Return the location and the table of an option such as `golden` and `golden_table`.

        A table without a location is in the result's database, or else in the source's.
        """
        table_option = f"{option}_table"
        location, table = getattr(self, option), getattr(self, table_option)
        if location is None and table is None:
            return None
        if location is None:
            result_location = self.output.location if self.output else None
            location = result_location or ""
            if not is_url(location):
                location = self.needed_source().location
        if is_url(location) != bool(table):
            raise InputError(
                "A table needs both a database URL and its name.",
                remedy=Remedy(
                    "Give ", Option(option, "URL"), " ", Option(table_option, "NAME"), "."
                ),
            )
        return location, table

    def _check_map(self) -> None:
        if self.map is None or self.map == {}:
            self._keep("map", None)
            return
        self._keep("map", checked_map(self.map))
        if self.kb is None:
            raise InputError(
                "Columns are mapped to domains, but no knowledge base is named.",
                remedy=Remedy("Name one, as in ", Option("kb", "reference"), "."),
            )

    def _check_places(self) -> None:
        self._check_place_types()
        if not self.output and any(getattr(self, name) is not None for name in self.EXTRA_PLACES):
            raise InputError("A job that names further files or tables needs an output.")
        if self.source is None:
            if self.with_:
                raise InputError("A job that has another table needs a source.")
            return
        has_previous = bool(self.previous or self.previous_table)
        self.check_mode(linking=self.with_ is not None, has_previous=has_previous)
        _ = self.destinations  # options that contradict each other add up to none
        inputs = [self.source, self.with_, self.previous_source]
        if [place.location for place in inputs if place].count("-") > 1:
            raise InputError("Only one table can come from standard input.")


def other_source(source: Source, location: str | None, **reading: Any) -> Source | None:
    """Describe the table to link with, if any. `reading` has the other options of a `Source`.

    A table, a query or a sheet that has no location is in the source's database or workbook.
    """
    chosen = [name for name, value in reading.items() if value is not None]
    if location is None and not chosen:
        return None
    if location is None and not {"table", "query", "sheet"} & set(chosen):
        raise InputError(Message(Option(f"with_{chosen[0]}"), " needs ", Option("with_"), "."))
    location = source.location if location is None else location
    if is_url(location) and ("table" in chosen) == ("query" in chosen):
        choices = Option("with_table"), " or ", Option("with_query")
        raise InputError(Message("The other database needs either ", *choices, "."))
    return Source(location, **reading)


def _checked_texts(name: str, texts: object) -> tuple[str, ...]:
    """Take a list of texts, or one text as a list of one."""
    if isinstance(texts, str):
        return (texts,)
    if not (isinstance(texts, list | tuple) and all(isinstance(text, str) for text in texts)):
        raise WrongValueError(name, texts, "Give a list of texts.")
    return tuple(texts)


def _check_rules(texts: object) -> None:
    if texts and isinstance(texts, tuple):
        # The engine's libraries are loaded only by a job that needs them.
        from dqs.matching.survivorship.rules import SurvivalRules

        SurvivalRules.parse(texts)


def _checked_pairing(pairing: object) -> dict[str, str] | None:
    if pairing is None:
        return None
    if not isinstance(pairing, Mapping):
        advice = "Give each column's name in the other table, as in {'Phone': 'Tel'}."
        raise WrongValueError("with_column", pairing, advice)
    return {str(column): str(other_name) for column, other_name in pairing.items()} or None
