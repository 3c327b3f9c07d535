"""Decide whether two records are the same or different. Every later match obeys that.

`table` is your own name for the table that the records are in. Decisions are no part of a version,
so they need no publishing.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dqs.jobs.match.description import MatchJob
from dqs.jobs.pairs import deciding
from dqs.jobs.pairs.deciding import LoggedDecision, PairResult, TableOverview
from dqs.jobs.session import Session, StoreLocation
from dqs.tables.places import Source

if TYPE_CHECKING:
    import pandas as pd


def same(
    kb: str, table: str, key: object, other_key: object, *, store: StoreLocation = None
) -> PairResult:
    """Decide that two records are the same. In linking, `other_key` is of the other table."""
    return deciding.decide(Session(store), kb, table, key, other_key, is_same=True)


def different(
    kb: str, table: str, key: object, other_key: object, *, store: StoreLocation = None
) -> PairResult:
    """Decide that two records are different. In linking, `other_key` is of the other table."""
    return deciding.decide(Session(store), kb, table, key, other_key, is_same=False)


def import_(
    kb: str,
    table: str,
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    by: str | None = None,
    store: StoreLocation = None,
) -> PairResult:
    """Store what is written under Decision in a match's pairs, or in what `export` returned.

    `by` is recorded in place of your login name. If any row is bad, nothing is stored.
    """
    from dqs.jobs.pairs import transfer  # needs pandas, which the other functions do not

    sheet = Source(os.fspath(source)) if isinstance(source, str | os.PathLike) else source
    return transfer.import_(Session(store, actor=by), kb, table, sheet)


def track(
    kb: str,
    table: str,
    frame: pd.DataFrame,
    *,
    key: str,
    with_: pd.DataFrame | None = None,
    with_key: str | None = None,
    yes: bool = False,
    store: StoreLocation = None,
) -> None:
    """Say which records a table's name stands for, so that pairs can be decided by their keys.

    If the name has decisions that seem to be on other records, `yes` must confirm the table.
    """
    from dqs.jobs.match.frame_records import read_frames
    from dqs.jobs.pairs import tracking

    records, other, _ = read_frames(MatchJob(key=key, with_key=with_key), frame, with_)
    tracking.track(Session(store), kb, table, records, other, yes=yes)


def export(kb: str, table: str, *, store: StoreLocation = None) -> pd.DataFrame:
    """Return a table's decisions as a DataFrame, which `import_` reads into any store."""
    from dqs.jobs.pairs import transfer

    return transfer.export(Session(store), kb, table, None)


def list(
    kb: str, table: str | None = None, *, all: bool = False, store: StoreLocation = None
) -> Sequence[LoggedDecision]:
    """List the decisions that stand, the newest first. `all` adds the undone ones."""
    return deciding.list_decisions(Session(store), kb, table, all=all)


def undo(kb: str, *ids: int, store: StoreLocation = None) -> int:
    """Undo these decisions, or else your last that were made together, and return how many."""
    return deciding.undo(Session(store), kb, *ids)


def tables(kb: str, *, store: StoreLocation = None) -> Sequence[TableOverview]:
    """List the tables whose pairs are decided."""
    return deciding.list_tables(Session(store), kb)


def forget(kb: str, table: str, *, yes: bool = False, store: StoreLocation = None) -> None:
    """Delete a table's name. If decisions stand on it, `yes` must confirm that they go too."""
    deciding.forget(Session(store), kb, table, yes=yes)
