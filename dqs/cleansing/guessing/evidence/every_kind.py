"""The features and vetoes that are added to the evidence of every kind.

So no kind, however sure it is, can apply a guess that changes a number or a code.
"""

from math import log

from dqs.cleansing.guessing.evidence.hypotheses import Comparison, Evidence
from dqs.cleansing.guessing.parsed_text import LONGEST_CODE, figures_differ, letter_count
from dqs.cleansing.guessing.vetoes import code_veto


def general_features(kind_name: str) -> list[str]:
    """List the features that `with_general_checks` can add to a kind's evidence."""
    return [
        "code",
        f"{kind_name}: number changed",
        f"{kind_name}: number added or dropped",
        f"{kind_name}: candidates",
    ]


def with_general_checks(
    evidence: Evidence, kind_name: str, comparison: Comparison, group_count: int
) -> Evidence:
    """Add the general features to the evidence. A general veto takes the place of the kind's own.

    `group_count` is the number of groups that have a real value among the cell's candidates.
    """
    cell, value = comparison.cell, comparison.value
    features = evidence.features
    veto: str | None
    if figures_differ(cell, value):
        change = "changed" if len(cell.figures) == len(value.figures) else "added or dropped"
        features[f"{kind_name}: number {change}"] = 1
        veto = "A number or a symbol differs."
    elif min(letter_count(cell.words), letter_count(value.words)) <= LONGEST_CODE:
        features["code"] = 1
        veto = "In a code this short, each character counts."
    else:
        veto = code_veto(cell, value)
        if veto is None and comparison.distance == 0:
            veto = "It differs only in case, accents or periods, which count here."
    features[f"{kind_name}: candidates"] = log(max(group_count, 1))
    return Evidence(features, evidence.summary, veto) if veto else evidence
