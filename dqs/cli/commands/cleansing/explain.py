"""The command `dqs explain`, which shows how values come to their verdicts."""

from typing import TYPE_CHECKING

from dqs.cli.options.basic import AutoCorrect, Domain, Json, Kb, Store, Suggest, Values
from dqs.cli.terminal.printing import print_json, visible
from dqs.cli.terminal.wording import COMMAND_LINE
from dqs.jobs.session import Session
from dqs.messages import worded

if TYPE_CHECKING:
    from dqs.cleansing.explanation import Explanation


def explain(
    kb: Kb,
    domain: Domain,
    values: Values,
    auto_correct: AutoCorrect = None,
    suggest: Suggest = None,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Show how values are judged: each step, and the runners-up."""
    from dqs.jobs.cleanse import explaining

    in_python_words = explaining.explain(
        Session(store), kb, domain, *values, auto_correct=auto_correct, suggest=suggest
    )
    explanations = [
        explanation.reworded(lambda text: worded(text, COMMAND_LINE))
        for explanation in in_python_words
    ]
    if as_json:
        print_json(explanations)
    else:
        print("\n\n".join(map(_as_text, explanations)))


def _as_text(explanation: "Explanation") -> str:
    from dqs.cleansing.explanation import headline

    lines = [headline(explanation.source, explanation)]
    lines += [f"  {step}: {finding}" for step, finding in explanation.steps.items()]
    for value, output, confidence in explanation.candidates:
        leading_value = f" (for {output})" if output not in (None, value) else ""
        lines.append(f"    {confidence:.3f}  {value}{leading_value}")
    return "\n".join(map(visible, lines))
