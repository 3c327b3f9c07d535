"""The `dqs` command."""

import gc
import io
import signal
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import dqs
from dqs.cli import (
    cleanse,
    composite,
    discover,
    domain,
    exclusion,
    explain,
    kb,
    relation,
    review,
    rule,
    runs,
    serve,
    store,
    terms,
    value,
    vectors,
)
from dqs.cli.printing import tell
from dqs.urls import hide_passwords


class _Commands(TyperGroup):
    """Shows what a user can cause as plain lines, with exit status 1."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except typer.TyperException as error:  # it may repeat an argument
            error.message = hide_passwords(error.message)
            raise
        except (dqs.DqsError, OSError) as error:
            if ctx.params["traceback"]:
                raise
            tell(hide_passwords(f"Error: {getattr(error, 'message', error)}"))
            for problem in getattr(error, "problems", ()):
                tell(f"  {problem}")
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(cleanse.cleanse)
app.command()(explain.explain)
app.command()(discover.discover)
app.command()(serve.serve)
for noun in (
    kb,
    domain,
    value,
    relation,
    rule,
    composite,
    exclusion,
    review,
    terms,
    vectors,
    runs,
    store,
):
    app.add_typer(noun.app, name=noun.__name__.rpartition(".")[2], no_args_is_help=True)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dqs {dqs.__version__}")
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
    # As on Ctrl-C, staged files are then removed and transactions rolled back.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(100_000)  # a large domain is millions of small objects, and no garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="dqs")
