"""Jobs on match policies. Fitting a policy's weights is a match, so it is in `dqs.jobs.match`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from dqs.jobs.faults import WrongValueError, check_type
from dqs.jobs.match.description import MatchJob
from dqs.jobs.session import Session
from dqs.knowledge import policies
from dqs.knowledge.checks import check_name, check_text
from dqs.knowledge.records import Policy
from dqs.messages import Command, Message, Remedy
from dqs.store.drafts import Draft


class Overview(NamedTuple):
    """A policy in a listing. `fitted_on` counts the records that its weights are from, if any."""

    name: str
    key: str
    fitted_on: int | None
    description: str


def create(session: Session, kb: str, name: str, settings: Mapping[str, Any]) -> None:
    """Create a policy in the draft. `settings` has options of a match, and a description."""
    with session.editing(kb) as draft:
        draft.policies.add(Policy(check_name(name, "policy"), **_checked(settings, draft)))


def change_settings(
    session: Session, kb: str, name: str, settings: Mapping[str, Any]
) -> Sequence[str]:
    """Replace some settings of a policy, and return notes for the user. None clears a setting.

    Weights are dropped if what is compared changes, since they would no longer fit.
    """
    with session.editing(kb) as draft:
        policy = draft.policies.load(name)
        changed = replace(policy, **_checked(settings, draft))
        notes = []
        if changed.weights and not policies.compare_alike(policy, changed):
            changed = replace(changed, weights=None)
            fitting = Command("policy fit", (draft.name, policy.name, "SOURCE"))
            remedy = Remedy("Fit them again with ", fitting, ".")
            notes.append(Message("Dropped its weights, which were for other columns. ", remedy))
        draft.policies.update(name, changed)
    return notes


def show(session: Session, kb: str, name: str) -> Policy:
    """Return a policy of the draft, or of the version that `kb` selects."""
    return session.load(kb, bare="draft").policy(name)


def list_policies(session: Session, kb: str) -> Sequence[Overview]:
    """List the policies of the draft, or of the version that `kb` selects."""
    return [
        Overview(
            name=policy.name,
            key=policy.key,
            fitted_on=policy.weights.records if policy.weights else None,
            description=policy.description,
        )
        for policy in session.load(kb, bare="draft").policies
    ]


def rename(session: Session, kb: str, name: str, new_name: str) -> None:
    """Rename a policy."""
    with session.editing(kb) as draft:
        renamed = replace(draft.policies.load(name), name=check_name(new_name, "policy"))
        draft.policies.update(name, renamed)


def delete(session: Session, kb: str, name: str) -> None:
    """Delete a policy from the draft."""
    with session.editing(kb) as draft:
        draft.policies.delete(name)


def _checked(settings: Mapping[str, Any], draft: Draft) -> dict[str, Any]:
    """Check the settings, and return them as a policy holds them."""
    blank = Policy(name="")
    return {
        name: getattr(blank, name) if value is None else _checked_setting(name, value, draft)
        for name, value in settings.items()
    }


def _checked_setting(name: str, value: Any, draft: Draft) -> object:
    if name in ("on", "must", "survive"):
        texts: Any = [value] if isinstance(value, str) else value
        MatchJob(**{name: texts})  # refuses what no match would take, such as an unknown rule
        return policies.check_texts(texts, "rule" if name == "survive" else "column")
    if name == "with_column":
        check_type(name, value, Mapping)
        return policies.name_pairs(value, "column")
    if name == "map":
        check_type(name, value, Mapping)
        domain_names = [*(row.name for row in draft.domains()), *draft.composites.names()]
        mapping = policies.name_pairs(value, "domain")
        return policies.with_known_domains(mapping, domain_names, draft.name)
    if name == "one_to_one":
        check_type(name, value, bool)
        return value
    if name == "weights":
        raise WrongValueError(name, value, "Weights are fitted. Give None to drop them.")
    return check_text(value, name)
