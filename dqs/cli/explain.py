"""`dqs explain`"""

from dqs.cli.options import AutoCorrect, Domain, Json, Kb, Store, Suggest, Values
from dqs.cli.printing import print_json, visible
from dqs.cli.wording import COMMAND_LINE
from dqs.jobs.session import Session
from dqs.messages import worded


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

    found = explaining.explain(
        Session(store), kb, domain, *values, auto_correct=auto_correct, suggest=suggest
    )
    found = [each.reworded(lambda text: worded(text, COMMAND_LINE)) for each in found]
    if as_json:
        print_json(found)
        return
    from dqs.cleansing.explanation import headline

    for position, each in enumerate(found):
        lines = [headline(each.source, each)]
        lines += [f"  {step}: {finding}" for step, finding in each.steps.items()]
        for value, output, confidence in each.candidates:
            leads = f" (for {output})" if output not in (None, value) else ""
            lines.append(f"    {confidence:.3f}  {value}{leads}")
        print("\n" * bool(position) + "\n".join(map(visible, lines)))
