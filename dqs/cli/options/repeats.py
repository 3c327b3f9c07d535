"""Refusing an option that is given twice, where the parser would silently keep the last value."""

from copy import copy
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption


class RefusingRepeats(TyperCommand):
    """A command that refuses two different values for an option, unless that takes a list."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeats(ctx, args)
        return super().parse_args(ctx, args)


def refuse_repeats(context: Any, args: list[str]) -> None:
    """Raise a usage error if an option that takes one value was given two different ones.

    To see all the values, a copy of the command is parsed as if every option took a list.
    """
    command = copy(context.command)
    command.params = [copy(parameter) for parameter in command.params]
    single_valued = [
        parameter
        for parameter in command.params
        if isinstance(parameter, TyperOption) and not parameter.multiple
    ]
    for option in single_valued:
        option.multiple = True
    given, _, _ = command.make_parser(context).parse_args(list(args))
    for option in single_valued:
        if len(set(given.get(option.name, ()))) > 1:
            raise repeat_error(context, " / ".join([*option.opts, *option.secondary_opts]))


def repeat_error(context: Any, option: str) -> typer.BadParameter:
    """Build the error for an option with two values. It shows neither: one may hold a password."""
    return typer.BadParameter(
        "It is given more than once, and takes only one value.", context, param_hint=option
    )
