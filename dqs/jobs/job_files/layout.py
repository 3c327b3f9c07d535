"""What a job file holds, and which of its texts name a file or a database."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeAlias

from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.match.description import MatchJob
from dqs.jobs.output import Output
from dqs.tables.places import Source

# Users keep job files, so every later release must read each earlier format.
FORMAT = 1

Step: TypeAlias = CleanseJob | MatchJob
Options: TypeAlias = dict[str, Any]

# The tables of a job file, in the order in which they run.
STEPS: dict[str, type[Step]] = {"cleanse": CleanseJob, "match": MatchJob}
# Options of a description that a face sets by itself.
SET_BY_THE_FACE = {"source": "label", "with": "label", "output": "to_terminal"}
_READING_OPTIONS = [field.name for field in fields(Source) if field.name != "location"]
# Where the options of a command go that are not directly in its step.
KEYS_IN_SECTIONS = {
    **{name: f"source.{name}" for name in _READING_OPTIONS},
    **{f"with_{name}": f"with.{name}" for name in _READING_OPTIONS},
    **{field.name: f"output.{field.name}" for field in fields(Output) if field.name != "location"},
}


def name_of(step: Step) -> str:
    """Return the name of the table that holds this kind of step."""
    return "cleanse" if isinstance(step, CleanseJob) else "match"


def key_of(option: str) -> str:
    """Return an option's key in a file, which needs no underscore after a word of Python's."""
    return option.removesuffix("_")


def with_places_changed(
    kind: type[Step], options: Mapping[str, Any], change: Callable[[str], str]
) -> Options:
    """Copy a step's options, with `change` applied to each path or URL of a table or a report."""
    changed = dict(options)
    for name in kind.EXTRA_PLACES:
        if not name.endswith("_table") and isinstance(changed.get(name), str):
            changed[name] = change(changed[name])
    for name in map(key_of, kind.SECTIONS):
        section = changed.get(name)
        if isinstance(section, dict) and isinstance(section.get("location"), str):
            changed[name] = section | {"location": change(section["location"])}
    return changed


def with_texts_changed(value: Any, change: Callable[[str], str]) -> Any:
    """Copy plain data, with `change` applied to each text in it but the keys."""
    if isinstance(value, dict):
        return {key: with_texts_changed(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [with_texts_changed(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
