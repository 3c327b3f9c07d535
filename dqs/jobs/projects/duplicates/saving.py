"""Saving the set-up of a project's match as a policy, with the weights that it learned."""

from dqs.errors import ConflictError
from dqs.jobs.match.fitting import with_weights
from dqs.jobs.projects.duplicates.choices import MatchChoices
from dqs.jobs.projects.duplicates.opened import match_of
from dqs.jobs.projects.records import Project
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_name
from dqs.knowledge.policies import check_texts
from dqs.knowledge.records import Policy


def save_policy(
    session: Session, project: Project, kb: str, name: str, *, hold_weights: bool
) -> Policy:
    """Add a policy to a draft. To hold the weights is to fit it on the project's records."""
    kept = match_of(project).kept
    chosen = MatchChoices.of(project.finished["match"])
    if chosen.policy:
        raise ConflictError(f"This match follows the policy {chosen.policy} already.")
    policy = Policy(
        check_name(name, "policy"),
        key=chosen.key or "",
        on=check_texts(chosen.on, "column"),
        must=check_texts(chosen.must, "column"),
        survive=check_texts(chosen.survive, "rule"),
    )
    if hold_weights:
        policy = with_weights(policy, kept.columns, kept.model, len(kept), is_linked=False)
    with session.editing(kb) as draft:
        draft.policies.add(policy)
    return policy
