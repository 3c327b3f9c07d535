"""Refusing an option that is given twice, where the parser would silently keep the last value."""

from copy import copy
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption


class RefusingRepeats(TyperCommand):
    """A command whose options each take one value, but for those that are declared as lists."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeats(ctx, args)
        return super().parse_args(ctx, args)


def refuse_repeats(context: Any, args: list[str]) -> None:
    """Parse the arguments as if every option were a list, to see all the values that each got."""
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
            raise repeated(context, " / ".join([*option.opts, *option.secondary_opts]))


def repeated(context: Any, option: str) -> typer.BadParameter:
    """The error for an option that got two values. It shows neither, as one may hold a password."""
    return typer.BadParameter(
        "It is given more than once, and takes only one value.", context, param_hint=option
    )
