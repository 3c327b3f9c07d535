"""Declaring a group of options once, for several commands that each get it as one object."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

Command = Callable[..., None]


def expanding(name: str, build: Callable[..., object]) -> Callable[[Command], Command]:
    """Make a decorator that gives a command a whole group of options as one parameter.

    Typer sees the parameters of `build` in the place of the command's parameter `name`. The
    command is then called with what `build` makes of them.
    """
    options = inspect.signature(build).parameters

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            built = build(**{option: given.pop(option) for option in options})
            command(**{name: built}, **given)

        expanded: list[inspect.Parameter] = []
        for parameter in inspect.signature(command).parameters.values():
            expanded += options.values() if parameter.name == name else [parameter]
        keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in expanded]
        run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in keywords}
        return run

    return decorate
