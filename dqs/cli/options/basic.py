"""Arguments and options that several commands share."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from dqs.cli.options.repeats import repeat_error
from dqs.errors import not_found


def _chosen_store(context: typer.Context, store: str | None) -> str | None:
    """Return the store, which may be named before the command or after it."""
    root_store: str | None = context.find_root().params["store"]
    if store and root_store and store != root_store:
        raise repeat_error(context, "--store")
    return store or root_store


def _checked_confidence(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter("Give a confidence from 0 to 1, such as 0.95.")
    return value


Store = Annotated[
    str | None,
    Option(
        metavar="PATH|URL",
        callback=_chosen_store,
        help="A SQLite file or a SQLAlchemy URL. Default: DQS_STORE, or else your data folder.",
    ),
]
KB_HELP = "KB (its newest version), KB@N, KB@HASH, KB@draft or an exported folder."
Kb = Annotated[str, Argument(metavar="KB", help="A knowledge base.")]
Domain = Annotated[str, Argument(metavar="DOMAIN", help="One of its domains.")]
NewName = Annotated[str, Argument(metavar="NEW_NAME", help="The name that it gets.")]
Values = Annotated[list[str], Argument(metavar="VALUE...", help="One value or several.")]
Terms = Annotated[list[str], Argument(metavar="TERM...", help="One term or several.")]
Map = Annotated[
    list[str], Option(metavar="COLUMN=DOMAIN", help="A column and its domain. May be repeated.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Offset = Annotated[int, Option(min=0, metavar="N", help="Pass over the first N.")]
Limit = Annotated[int | None, Option(min=0, metavar="N", help="List at most N. Default: all.")]
Report = Annotated[str | None, Option(metavar="FILE", help="Write a report, as HTML.")]
SummaryFile = Annotated[str | None, Option(metavar="FILE", help="Write the figures, as JSON.")]
MinRecords = Annotated[
    int | None,
    Option(
        min=0,
        metavar="N",
        help="Write no result and exit with 3 if it has fewer records."
        " Only with 0 does an empty result replace records.",
    ),
]
Names = Annotated[
    Literal["snake"] | None, Option(help="Give the columns names that need no quoting in SQL.")
]
ChangesTable = Annotated[
    str | None,
    Option(metavar="NAME", help="The table of changes. Default: dqs_changes, beside the table."),
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what is at the destination.")]

AutoCorrect = Annotated[
    float | None,
    Option(
        callback=_checked_confidence,
        metavar="0..1",
        help="The confidence from which a guess is applied.",
    ),
]
Suggest = Annotated[
    float | None,
    Option(
        callback=_checked_confidence,
        metavar="0..1",
        help="The confidence from which a guess is suggested.",
    ),
]

Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether the first row is a header.")
]


def parse_map(pairs: list[str]) -> dict[str, str]:
    """Turn the `COLUMN=DOMAIN` pairs of `--map` into the domain of each column."""
    mapping: dict[str, str] = {}
    for pair in pairs:
        column, _, domain = (part.strip() for part in pair.rpartition("="))
        if not (column and domain):
            raise typer.BadParameter(f"{pair!r} is not COLUMN=DOMAIN.", param_hint="--map")
        if mapping.setdefault(column, domain) != domain:
            raise typer.BadParameter(f"{column!r} is mapped twice.", param_hint="--map")
    return mapping


def chosen_settings(
    options: Mapping[str, Any], defaults: Mapping[str, Any], reset: Sequence[str]
) -> dict[str, Any]:
    """Return the settings that were given as options, and the defaults of those to be reset."""
    settings = {name: options[name] for name in defaults if options[name] is not None}
    for typed_name in reset:
        name = typed_name.replace("-", "_")
        if name not in defaults:
            raise not_found("setting", typed_name, [known.replace("_", "-") for known in defaults])
        if options[name] is not None:
            raise typer.BadParameter(f"{typed_name} is both set and reset.", param_hint="--reset")
        settings[name] = defaults[name]
    return settings
