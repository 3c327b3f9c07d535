"""Scoring corrections against the right answers. docs/guessing.md defines the figures."""

from collections import Counter


def count_outcome(text: str, answer: str, output: str, suggestion: str | None) -> Counter[str]:
    """Count what happened to one input. An empty answer means that it must be left alone."""
    is_changed = output != text
    outcomes = {
        "needs change": answer != "",
        "needs none": answer == "",
        "changed": is_changed,
        "changed rightly": is_changed and output == answer,
        "damaged": is_changed and answer == "",
        "suggested": suggestion is not None,
        "suggested rightly": suggestion == answer,
    }
    return Counter(name for name, happened in outcomes.items() if happened)


def percentages(outcomes: Counter[str]) -> dict[str, float]:
    """Work out precision, recall and the other figures from the outcomes of many inputs."""
    reached = outcomes["changed rightly"] + outcomes["suggested rightly"]
    shares = {
        "precision": (outcomes["changed rightly"], outcomes["changed"]),
        "recall": (outcomes["changed rightly"], outcomes["needs change"]),
        "damage": (outcomes["damaged"], outcomes["needs none"]),
        "reach": (reached, outcomes["needs change"]),
        "suggestions": (outcomes["suggested rightly"], outcomes["suggested"]),
    }
    return {name: 100 * part / max(whole, 1) for name, (part, whole) in shares.items()}
