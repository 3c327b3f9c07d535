"""Ending a command whose job has met a gate."""

from collections.abc import Sequence

import typer

from dqs.cli.terminal.printing import tell

_GATE_STATUS = 3


def stop_at_gates(gates_met: Sequence[str]) -> None:
    """Say which gates were met and exit with 3, if there are any."""
    if not gates_met:
        return
    for gate in gates_met:
        tell(gate)
    tell("The result was not written.")
    raise typer.Exit(_GATE_STATUS)
