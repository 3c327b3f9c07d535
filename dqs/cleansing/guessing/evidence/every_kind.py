"""The features and vetoes that are added to the evidence of every kind.

So no kind, however sure it is, can apply a guess that changes a number or a code.
"""

from collections.abc import Sequence

import numpy as np

from dqs.cleansing.guessing.comparisons import Comparison
from dqs.cleansing.guessing.evidence.hypotheses import Hypothesis
from dqs.cleansing.guessing.model import Features
from dqs.cleansing.guessing.parsed_text import LONGEST_CODE, figures_differ
from dqs.cleansing.guessing.vetoes import code_veto


def general_features(kind_name: str) -> list[str]:
    """List the features that `measure_general_features` adds to a kind's evidence."""
    return [
        "code",
        f"{kind_name}: number changed",
        f"{kind_name}: number added or dropped",
        f"{kind_name}: candidates",
    ]


def measure_general_features(kind_name: str, hypotheses: Sequence[Hypothesis]) -> Features:
    """Give the general features of one kind's hypotheses, each as a column."""
    comparisons = [hypothesis.comparison for hypothesis in hypotheses]
    has_other_figures = np.array([figures_differ(pair.cell, pair.value) for pair in comparisons])
    has_as_many = np.array(
        [len(pair.cell.figures) == len(pair.value.figures) for pair in comparisons]
    )
    is_short_code = np.array(list(map(_is_short_code, comparisons)))
    group_counts = [comparison.group_count for comparison in comparisons]
    return {
        "code": is_short_code & ~has_other_figures,
        f"{kind_name}: number changed": has_other_figures & has_as_many,
        f"{kind_name}: number added or dropped": has_other_figures & ~has_as_many,
        f"{kind_name}: candidates": np.log(np.maximum(group_counts, 1)),
    }


def veto_of(hypothesis: Hypothesis) -> str | None:
    """Say why a hypothesis may only be suggested. A general veto comes before its kind's own."""
    comparison = hypothesis.comparison
    if figures_differ(comparison.cell, comparison.value):
        return "A number or a symbol differs."
    if _is_short_code(comparison):
        return "In a code this short, each character counts."
    if veto := code_veto(comparison.cell, comparison.value):
        return veto
    if comparison.distance == 0:
        return "It differs only in case, accents or periods, which count here."
    return hypothesis.kind.veto(hypothesis)


def _is_short_code(comparison: Comparison) -> bool:
    cell, value = comparison.cell, comparison.value
    return len(cell.letters) <= LONGEST_CODE or len(value.letters) <= LONGEST_CODE
