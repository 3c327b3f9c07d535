"""Keep named set-ups for matching in a knowledge base. Changes go to its draft."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from dqs.jobs.knowledge import policies
from dqs.jobs.knowledge.given import KEEP, Keep, given
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.records import Policy

if TYPE_CHECKING:
    import pandas as pd


def create(
    kb: str,
    name: str,
    *,
    description: str = "",
    key: str | None = None,
    on: str | Sequence[str] = (),
    must: str | Sequence[str] = (),
    map: Mapping[str, str] | None = None,
    with_key: str | None = None,
    with_column: Mapping[str, str] | None = None,
    one_to_one: bool = False,
    survive: str | Sequence[str] = (),
    store: StoreLocation = None,
) -> None:
    """Create a policy. Its settings are the keywords of `dqs.match` that have the same names."""
    settings = {
        "description": description,
        "key": key,
        "on": on,
        "must": must,
        "map": map,
        "with_key": with_key,
        "with_column": with_column,
        "one_to_one": one_to_one,
        "survive": survive,
    }
    policies.create(Session(store), kb, name, settings)


def set(
    kb: str,
    name: str,
    *,
    description: str | Keep | None = KEEP,
    key: str | Keep | None = KEEP,
    on: str | Sequence[str] | Keep | None = KEEP,
    must: str | Sequence[str] | Keep | None = KEEP,
    map: Mapping[str, str] | Keep | None = KEEP,
    with_key: str | Keep | None = KEEP,
    with_column: Mapping[str, str] | Keep | None = KEEP,
    one_to_one: bool | Keep | None = KEEP,
    survive: str | Sequence[str] | Keep | None = KEEP,
    weights: Keep | None = KEEP,
    store: StoreLocation = None,
) -> Sequence[str]:
    """Replace the settings that you give, and keep the others. None clears one, or the weights.

    A change of what is compared drops the weights too, and a note that says so is returned.
    """
    settings = {
        "description": description,
        "key": key,
        "on": on,
        "must": must,
        "map": map,
        "with_key": with_key,
        "with_column": with_column,
        "one_to_one": one_to_one,
        "survive": survive,
        "weights": weights,
    }
    return policies.change_settings(Session(store), kb, name, given(settings))


def fit(
    kb: str,
    name: str,
    frame: pd.DataFrame,
    *,
    with_: pd.DataFrame | None = None,
    store: StoreLocation = None,
) -> Policy:
    """Learn the weights from a table, or from two that are linked, and keep them in the policy.

    The columns that were compared and their roles are kept too. This returns the new policy.
    """
    from dqs.jobs.match import fitting  # needs pandas, which the other functions do not

    return fitting.fit_on_frames(Session(store), kb, name, frame, with_)


def list(kb: str, *, store: StoreLocation = None) -> Sequence[policies.Overview]:
    """List the policies of the draft, or of the version `NAME@N`."""
    return policies.list_policies(Session(store), kb)


def show(kb: str, name: str, *, store: StoreLocation = None) -> Policy:
    """Return a policy with its settings and weights."""
    return policies.show(Session(store), kb, name)


def rename(kb: str, name: str, new_name: str, *, store: StoreLocation = None) -> None:
    """Rename a policy."""
    policies.rename(Session(store), kb, name, new_name)


def delete(kb: str, name: str, *, store: StoreLocation = None) -> None:
    """Delete a policy from the draft. Published versions keep it."""
    policies.delete(Session(store), kb, name)
