"""Running a match as a policy says: with its options, and with its weights if it holds any."""

import json
from dataclasses import replace
from typing import Any

from dqs.errors import InputError, NotFoundError, counted
from dqs.jobs import kb_names
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.description import MatchJob
from dqs.jobs.session import Session
from dqs.knowledge.policies import COMPARING_SETTINGS
from dqs.knowledge.records import KnowledgeBase, Policy
from dqs.matching import MatchModel, MatchSetup
from dqs.messages import Command, Message, Option, Remedy
from dqs.text.keys import key


def with_policy(session: Session, job: MatchJob) -> MatchJob:
    """Fill in the options that a job does not give from its policy, if it names one."""
    if job.policy is None or job.kb is None:
        return job
    knowledge = session.load(job.kb)
    is_folder = session.folder_named(job.kb) is not None
    policy = (
        knowledge.policy(job.policy) if is_folder else _policy_in(session, knowledge, job.policy)
    )
    given = [name for name in COMPARING_SETTINGS if getattr(job, name)]
    if policy.weights and given:
        raise InputError(
            Message(
                f"The policy {policy.name} holds weights for its own columns, so it cannot go"
                " with ",
                Option(given[0]),
                ".",
            ),
            remedy="Change the policy, and fit it again.",
        )
    options = {name: value for name, value in options_of(policy).items() if not getattr(job, name)}
    try:
        # The label has the version's number, so one that is published meanwhile is not mixed in.
        return replace(job, kb=job.kb if is_folder else knowledge.label, **options)
    except InputError as error:
        cause = Message(f"The policy {policy.name} does not suit this match. ", error.cause)
        raise InputError(cause, error.problems, remedy=error.remedy) from None


def options_of(policy: Policy) -> dict[str, Any]:
    """Return the settings of a policy as a `MatchJob` takes them."""
    return {
        "key": policy.key or None,
        "on": policy.on,
        "must": policy.must,
        "map": dict(policy.map),
        "with_key": policy.with_key or None,
        "with_column": dict(policy.with_column),
        "one_to_one": policy.one_to_one,
        "survive": policy.survive,
    }


def with_held_weights(comparison: Comparison, policy: Policy) -> Comparison:
    """Make the engine use the policy's weights, if it holds any, and fit none of its own."""
    weights = policy.weights
    if weights is None:
        return comparison
    if weights.is_linked != (comparison.other is not None):
        purpose = "linking two tables" if weights.is_linked else "the duplicates in one table"
        raise InputError(
            f"The weights of the policy {policy.name} were fitted for {purpose}.",
            remedy="Use another policy, or fit this one again.",
        )
    setup = _setup_for(MatchModel.from_data(json.loads(weights.model)), comparison)
    note = f"Used the weights of {policy.name}, fitted on {counted(weights.records, 'record')}."
    return replace(comparison, setup=setup, notes=[*comparison.notes, note])


def _setup_for(model: MatchModel, comparison: Comparison) -> MatchSetup:
    """Fit a model to a table whose columns may since have changed their order or letter case."""
    spellings = {key(column.name): column.name for column in comparison.setup.columns}
    fields = tuple(
        replace(field, column=spellings.get(key(field.column), field.column))
        for field in model.fields
    )
    places = {field.column: place for place, field in enumerate(fields)}
    columns = sorted(comparison.setup.columns, key=lambda column: places.get(column.name, -1))
    return replace(comparison.setup, columns=tuple(columns), model=replace(model, fields=fields))


def _policy_in(session: Session, knowledge: KnowledgeBase, name: str) -> Policy:
    """Find a policy in a version. If only the draft has it, the error says so."""
    try:
        return knowledge.policy(name)
    except NotFoundError as error:
        kb = kb_names.parse(knowledge.label).name
        if kb_names.is_reference(kb):
            raise
        drafted = session.load(kb, bare="draft").policies
        if key(name) not in [key(policy.name) for policy in drafted]:
            raise
        publishing = Command("kb publish", (kb,))
        remedy = Remedy("It is in the draft: run ", publishing, f", or use {kb}@draft.")
        raise NotFoundError(error.cause, remedy=remedy) from None
