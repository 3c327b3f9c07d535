"""The `dqs` command: it gathers all commands, and turns errors into plain lines."""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from dqs.cli.commands.cleansing import cleanse, discover, explain, profile, revert, review
from dqs.cli.commands.freetext import terms, vectors
from dqs.cli.commands.knowledge import (
    composite,
    domain,
    exclusion,
    kb,
    relation,
    rewrite,
    rule,
    value,
)
from dqs.cli.commands.matching import match, pair, policy
from dqs.cli.commands.operating import run, runs, serve, store, token, user
from dqs.cli.options.repeats import RefusingRepeats, refuse_repeats
from dqs.cli.terminal.gates import stop_at_gates
from dqs.cli.terminal.printing import tell
from dqs.cli.terminal.signals import exit_on_stop_signals
from dqs.cli.terminal.wording import COMMAND_LINE
from dqs.errors import DqsError, GateError
from dqs.messages import worded
from dqs.release import RELEASE
from dqs.system.urls import hide_passwords

# A large domain is millions of small objects and no garbage, so collecting often only costs time.
_OBJECTS_BETWEEN_COLLECTIONS = 250_000


class _RootCommand(TyperGroup):
    """The group of all commands. It shows an error that a user can cause without a traceback."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeats(ctx, args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # the reader, such as `head`, has had enough, and Typer ends quietly
        except typer.TyperException as error:  # a usage error, which may quote a URL
            error.message = hide_passwords(error.message)
            raise
        except GateError as error:
            stop_at_gates([error.message])
        except (DqsError, OSError) as error:
            if ctx.params["traceback"]:
                raise
            _tell_error(error if isinstance(error, DqsError) else DqsError(str(error)))
            raise typer.Exit(1) from None


def _tell_error(error: DqsError) -> None:
    tell(f"Error: {hide_passwords(worded(error.message, COMMAND_LINE))}")
    for problem in error.problems:
        tell(f"  {worded(problem, COMMAND_LINE)}")


app = typer.Typer(
    cls=_RootCommand,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_VERBS: list[Callable[..., None]] = [
    profile.profile,
    cleanse.cleanse,
    match.match,
    run.run,
    revert.revert,
    explain.explain,
    discover.discover,
    serve.serve,
]
for verb in _VERBS:
    app.command(cls=RefusingRepeats)(verb)
_NOUNS = {
    "kb": kb.app,
    "domain": domain.app,
    "value": value.app,
    "relation": relation.app,
    "rewrite": rewrite.app,
    "rule": rule.app,
    "composite": composite.app,
    "exclusion": exclusion.app,
    "review": review.app,
    "policy": policy.app,
    "pair": pair.app,
    "terms": terms.app,
    "vectors": vectors.app,
    "runs": runs.app,
    "user": user.app,
    "token": token.app,
    "store": store.app,
}
for noun, commands in _NOUNS.items():
    app.add_typer(commands, name=noun, no_args_is_help=True)
    for command in commands.registered_commands:
        command.cls = RefusingRepeats


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dqs {RELEASE}")
        raise typer.Exit


@app.callback()
def _root(
    store: Annotated[
        str | None,
        typer.Option(metavar="PATH|URL", help="The store, for the command that follows."),
    ] = None,
    traceback: Annotated[
        bool, typer.Option("--traceback", help="Show where an error arose.")
    ] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the release.")
    ] = False,
) -> None:
    """Cleanse files and database tables against knowledge bases, each cell with its reason."""


def main() -> None:
    """Set the process up, and run the command that its arguments name."""
    exit_on_stop_signals()
    gc.freeze()  # what has been imported is never garbage
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python would search every object for garbage as it exits
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # With expansion on Windows, `*` would become file names, and `Pa$$word` would lose a `$`.
    app(prog_name="dqs", windows_expand_args=False)
