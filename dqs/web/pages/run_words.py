"""A steward's words for what the record of a run holds.

A store may have runs of other releases. So a name that is not listed here is shown as it is.
"""

from collections.abc import Mapping
from typing import NamedTuple

from dqs.jobs.gates import FAILED
from dqs.store.runs import Run

JOBS = {
    "cleanse": "Cleanse",
    "match": "Match",
    "profile": "Profile",
    "discover": "Discover values",
    "learn": "Learn from a result",
    "terms extract": "Extract terms",
    "terms lookup": "Look up terms",
    "vectors build": "Build term vectors",
}
OUTCOMES = {"done": "Done", FAILED: "Held by a gate", "error": "Failed", "stopped": "Stopped"}
TONES = {"done": "good", FAILED: "warn", "error": "bad"}
EXPLANATIONS = {
    FAILED: "The result did not meet a limit that was set for it, so it was not written.",
    "error": "The job ended with an error. Its message is not kept, since it may quote the data.",
    "stopped": "The job was stopped before its end.",
}

_OPTIONS = {
    "auto_correct": "Threshold for corrections",
    "case_sensitive": "Letter case matters",
    "data_only": "Only the cleansed values",
    "destination": "Result written to",
    "fail_on": "Limits on the statuses",
    "fill": "Fill blanks from composite domains",
    "full": "Start over with all records",
    "golden": "Golden records written to",
    "in_place": "Correct the source in place",
    "map": "Columns and their domains",
    "max_df_percent": "Greatest percentage of texts with a term",
    "max_length": "Most words in a term",
    "merge": "Merge into the destination",
    "min_df": "Fewest texts with a term",
    "min_records": "Fewest records allowed",
    "min_support": "Fewest uses of a term",
    "must": "Columns that must agree",
    "names": "Style of column names",
    "ngrams": "Most words in a term",
    "on": "Columns compared",
    "pairs": "Pairs written to",
    "previous": "Cluster ids kept from",
    "propose": "Queue values for review",
    "rejects": "Rejects written to",
    "report": "Report written to",
    "since": "Only new records, by the column",
    "spark": "On Spark",
    "suggest": "Threshold for suggestions",
    "survive": "Rules for golden records",
    "type": "Kind of terms",
    "with": "Linked with",
    "with_column": "Columns of the other table",
    "with_key": "Key of the other table",
}
_COUNTS = {
    "added": "Values added",
    "blank": "Blank cells",
    "changed": "Cells changed",
    "changes_table": "Table of changes",
    "distinct": "Different spellings",
    "entities": "In all",
    "errors": "Proposed as errors",
    "known": "Cells already known",
    "largest": "Records in the largest",
    "new_values": "Proposed as new",
    "queued": "Queued for review",
    "retired": "Ids retired",
    "reused_keys": "Keys now of another record",
    "rows": "Records read",
    "run": "Its number in the table of changes",
    "skipped": "Cells left, as they had changed meanwhile",
    "with_duplicates": "With duplicates",
}
_GROUPS_OF_COUNTS = {
    "cleanse": {"rows": "Rows of the destination", "changes": "Changes in place"},
    "match": {"changes": "Clusters, against the earlier result"},
}
_JOBS_THAT_COUNT_BY_DOMAIN = "discover", "learn"
_COUNTS_DRAWN_AS_STATUSES = "records", "columns", "spacing_only"
_FROM_A_PROGRAM = "data in Python", "a request"


class Figures(NamedTuple):
    """Some counts under a title, each with its label."""

    title: str
    lines: list[tuple[str, str]]


def job(run: Run) -> str:
    """Name the kind of job."""
    if run.options.get("in_place"):
        return "Cleanse in place"
    if run.options.get("merge"):
        return "Cleanse and merge"
    return JOBS.get(run.job, _plain(run.job))


def source(name: str) -> str:
    """Name what was read."""
    return "Data from a program" if name in _FROM_A_PROGRAM else name


def knowledge(run: Run) -> str:
    """Name the knowledge base that was used, with its version."""
    name, _, version = (run.kb or "").partition("@")
    if not version:
        return name
    return f"{name}, draft" if version == "draft" else f"{name}, version {version}"


def record_count(run: Run) -> int | None:
    """Tell how many records were read, if the run says so."""
    if run.job in _JOBS_THAT_COUNT_BY_DOMAIN:
        return None
    if "records" in run.counts:
        return int(sum(run.counts["records"].values()))
    return run.counts.get("rows")


def options(run: Run) -> list[tuple[str, str]]:
    """List the options that were set, each with its label."""
    return [
        (_OPTIONS.get(name, _plain(name)), _written(value))
        for name, value in run.options.items()
        if name != "project" and value not in ({}, [], "")
    ]


def figures(run: Run) -> list[Figures]:
    """Group a run's counts, except for a cleansing's statuses, which are drawn."""
    if run.job in _JOBS_THAT_COUNT_BY_DOMAIN:
        return [Figures(f"Domain {name}", _lines(counts)) for name, counts in run.counts.items()]
    titles = _GROUPS_OF_COUNTS.get(run.job, {})
    groups = []
    totals = {}
    for name, counts in run.counts.items():
        if run.job == "cleanse" and name in _COUNTS_DRAWN_AS_STATUSES:
            continue
        if isinstance(counts, Mapping):
            groups.append(Figures(titles.get(name, _plain(name)), _lines(counts)))
        else:
            totals[name] = counts
    return [Figures("Counts", _lines(totals)), *groups] if totals else groups


def _lines(counts: Mapping[str, object]) -> list[tuple[str, str]]:
    return [
        (_COUNTS.get(name, _plain(name)), _written(count))
        for name, count in counts.items()
        if count is not None
    ]


def _written(value: object) -> str:
    if value is True:
        return "Yes"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, Mapping):
        return "\n".join(f"{name} → {other}" for name, other in value.items())
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value)


def _plain(name: str) -> str:
    return name.replace("_", " ").capitalize()
