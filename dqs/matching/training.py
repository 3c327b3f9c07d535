"""The first steps of any match: finding candidates, and making a scorer that suits the table."""

from functools import partial

from dqs.matching.arrays import Pairs
from dqs.matching.comparing.records import RecordComparer
from dqs.matching.model import MatchModel
from dqs.matching.preparing.records import Records
from dqs.matching.results import MatchProgress
from dqs.matching.scoring import PairScorer
from dqs.matching.searching.candidates import find_candidates
from dqs.matching.subject import SubjectKind, subject_of
from dqs.matching.threads import side_by_side
from dqs.matching.weighing.fitting import fit_weights, starting_model
from dqs.matching.weighing.named_things import fit_named_things


def scorer_and_candidates(
    records: Records, model: MatchModel | None, progress: MatchProgress
) -> tuple[PairScorer, Pairs]:
    """Find the pairs that are worth comparing, and fit the weights unless a model is given."""
    progress(0.15)
    subject = model.subject if model else subject_of(records.fields)

    def comparer_and_model() -> tuple[RecordComparer, MatchModel]:
        comparer = RecordComparer(records)
        return comparer, model or starting_model(comparer, subject)

    search = partial(find_candidates, records, subject)
    candidates, prepared = side_by_side(search, comparer_and_model)
    comparer, first_model = prepared
    if model:
        return PairScorer(comparer, model), candidates

    progress(0.35)
    fit = fit_named_things if subject.kind is SubjectKind.NAMED_THING else fit_weights
    model = fit(first_model, comparer, candidates)
    progress(0.5)
    return PairScorer(comparer, model), candidates


def no_progress(share: float) -> None:
    """Ignore progress, for a caller that does not ask for it."""
