"""The kinds of evidence. Each describes one way in which a stored value could have become a cell.

To add a kind, write a subclass of `EvidenceKind` in a new file, list it in `EVIDENCE_KINDS`, and
fit the weights again with scripts/fit_guesses.py.
"""

from typing import Any

from dqs.cleansing.guessing.evidence.every_kind import general_features
from dqs.cleansing.guessing.evidence.hypotheses import EvidenceKind
from dqs.cleansing.guessing.evidence.spelling import Spelling
from dqs.cleansing.guessing.evidence.wording import Wording

EVIDENCE_KINDS: list[type[EvidenceKind[Any]]] = [Spelling, Wording]


def feature_names() -> list[str]:
    """List every feature that the evidence can have. weights.json holds exactly these."""
    names: set[str] = set()
    for kind in EVIDENCE_KINDS:
        names.update(kind.features, general_features(kind.name))
    return sorted(names)
