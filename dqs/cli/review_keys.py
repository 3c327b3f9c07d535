"""Review in the terminal, one key for each decision."""

import sys
from collections.abc import Sequence

import typer

from dqs.cli.printing import tell
from dqs.errors import DqsError, InputError, counted, quoted
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Candidate, Choice

_KEYS = "[a]pprove [n]ew [s]ynonym [e]rror [i]nvalid [r]eject e[x]clude  [space] skip [u]ndo [q]uit"
_ACTIONS = {
    "a": None,
    "n": Action.NEW,
    "s": Action.SYNONYM,
    "e": Action.ERROR,
    "i": Action.INVALID,
    "r": Action.REJECT,
    "x": Action.EXCLUDE,
}
_MEMBERS_SHOWN = 5


def walk(session: Session, kb: str, domain: str | None) -> None:
    from dqs.jobs.review import queue

    if not sys.stdin.isatty():
        raise InputError("This review needs a terminal. See `dqs review approve` and `export`.")
    skipped: set[int] = set()
    made: list[list[int]] = []
    tell(_KEYS)
    while left := [
        c for c in queue.list_candidates(session, kb, domain=domain) if c.id not in skipped
    ]:
        members = [c for c in left if (c.domain, c.target) == (left[0].domain, left[0].value)]
        _show(left[0], members, len(left))
        pressed = typer.getchar().lower()
        try:
            if pressed == "q":
                break
            if pressed == " ":
                skipped.add(left[0].id)
            elif pressed == "u" and made:
                queue.undo(session, kb, *made[-1])
                tell(f"  Undid {counted(len(made.pop()), 'decision')}.")
            elif pressed in _ACTIONS or (pressed == "c" and members):
                choices = _choices(pressed, left[0], members)
                for target in queue.decide(session, kb, choices).new_targets:
                    tell(f"  Added {quoted(target)} as a leading value.")
                made.append([choice.id for choice in choices])
                tell(f"  Done: {choices[0].action or 'approve'}.")
            else:
                tell(_KEYS)
        except DqsError as error:
            tell(f"  {' '.join(error.problems) or error}")
    tell("")
    tell(f"Decided {counted(sum(map(len, made)), 'candidate')}. To use that: dqs kb publish {kb}")


def _show(candidate: Candidate, members: Sequence[Candidate], left: int) -> None:
    if candidate.target:
        proposed = f"{candidate.action} for {quoted(candidate.target)}"
    else:
        proposed = f"{candidate.action} value"
    tell("")
    seen = counted(candidate.frequency, "time")
    tell(f"{quoted(candidate.value)} in {candidate.domain}, seen {seen} ({left:,} left)")
    tell(f"  Proposed: {proposed}, confidence {candidate.confidence:g}")
    if members:
        shown = ", ".join(quoted(each.value) for each in members[:_MEMBERS_SHOWN])
        more = ", …" * (len(members) > _MEMBERS_SHOWN)
        tell(f"  With {counted(len(members), 'error')}: {shown}{more}. [c] approves them all.")


def _choices(pressed: str, candidate: Candidate, members: Sequence[Candidate]) -> list[Choice]:
    if pressed == "c":
        return [Choice(each.id) for each in (candidate, *members)]
    action, target = _ACTIONS[pressed], None
    if action in (Action.SYNONYM, Action.ERROR):
        target = typer.prompt(
            f"  {action.capitalize()} of", candidate.target, show_default=False, err=True
        )
    return [Choice(candidate.id, action, target)]
