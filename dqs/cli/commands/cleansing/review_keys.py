"""`dqs review start`, which goes through the queue in the terminal, one key for each decision."""

import typer

from dqs.cli.terminal.keyboard import read_key, require_terminal, telling_errors
from dqs.cli.terminal.printing import tell
from dqs.errors import counted, quoted, some_quoted
from dqs.jobs.review import listing, queue
from dqs.jobs.review.listing import NextCandidate
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Candidate, Choice, Shown

_KEYS = "[a]pprove [n]ew [s]ynonym [e]rror [i]nvalid [r]eject e[x]clude  [space] skip [u]ndo [q]uit"
# The decision that each key makes. None stands for whatever was proposed.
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
    """Show one candidate after another and act on a key, until the steward quits or is done."""
    require_terminal(remedy="See `dqs review approve` and `export`.")
    skipped_ids: set[int] = set()
    decided_batches: list[list[int]] = []
    tell(_KEYS)
    while shown := listing.next_candidate(session, kb, domain, skipped_ids):
        _show(shown)
        pressed = read_key()
        with telling_errors():
            if pressed == "q":
                break
            if pressed == " ":
                skipped_ids.add(shown.candidate.id)
            elif pressed == "u" and decided_batches:
                undone = queue.undo(session, kb, *decided_batches[-1])
                decided_batches.pop()
                tell(f"  Undid {counted(len(undone), 'decision')}.")
            elif pressed in _ACTIONS or (pressed == "c" and shown.members):
                decided_batches.append(_decide(session, kb, _choices(pressed, shown)))
            else:
                tell(_KEYS)
    total = counted(sum(map(len, decided_batches)), "candidate")
    tell("")
    tell(f"Decided {total}. To use that: dqs kb publish {kb}")


def _show(shown: NextCandidate) -> None:
    candidate, members, left = shown
    if candidate.target:
        proposed = f"{candidate.action} for {quoted(candidate.target)}"
    else:
        proposed = f"{candidate.action} value"
    seen = counted(candidate.frequency, "time")
    tell("")
    tell(f"{quoted(candidate.value)} in {candidate.domain}, seen {seen} ({left:,} left)")
    tell(f"  Proposed: {proposed}, confidence {candidate.confidence:g}")
    if members:
        examples = some_quoted([member.value for member in members], _MEMBERS_SHOWN)
        tell(f"  With {counted(len(members), 'error')}: {examples}. [c] approves them all.")


def _choices(pressed: str, shown: NextCandidate) -> list[Choice]:
    """Turn a key into choices, and ask for the target if the decision needs one."""
    candidate = shown.candidate
    if pressed == "c":
        return [_choice(member) for member in (candidate, *shown.members)]
    action = _ACTIONS[pressed]
    if action not in (Action.SYNONYM, Action.ERROR):
        return [_choice(candidate, action)]
    question = f"  {action.capitalize()} of"
    target = typer.prompt(question, candidate.target, show_default=False, err=True)
    return [Choice(candidate.id, action, target)]


def _choice(candidate: Candidate, action: Action | None = None) -> Choice:
    """Make a choice that holds only while the candidate is proposed as it was shown."""
    return Choice(candidate.id, action, shown=Shown(candidate.action, candidate.target))


def _decide(session: Session, kb: str, choices: list[Choice]) -> list[int]:
    """Make the decisions, say so, and return the ids of their candidates."""
    for target in queue.decide(session, kb, choices).new_targets:
        tell(f"  Added {quoted(target)} as a leading value.")
    tell(f"  Done: {choices[0].action or 'approve'}.")
    return [choice.id for choice in choices]
