"""The functions of the package itself, such as `dqs.profile`, `dqs.cleanse` and `dqs.run`.

Each imports its job when it is called, so that none of them pays for the libraries of the others.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from dqs.jobs.kb_names import as_name
from dqs.jobs.session import Session, StoreLocation
from dqs.messages import PythonWording
from dqs.store.bundled import REFERENCE

if TYPE_CHECKING:
    import pandas as pd

    from dqs.cleansing.explanation import Explanation
    from dqs.jobs.job_files.running import JobSummary
    from dqs.jobs.match.frames import MatchResult
    from dqs.jobs.profile.result import Profile
    from dqs.jobs.progress import Progress
    from dqs.jobs.review.discovering import Discovered
    from dqs.tables.frames import Frame
    from dqs.tables.places import Source
    from dqs.tables.sql.in_place.change_log import LoggedRun
    from dqs.tables.sql.in_place.reverting import Reverted


def profile(
    frame: pd.DataFrame | str | os.PathLike[str],
    kb: str = REFERENCE,
    *,
    store: StoreLocation = None,
    progress: Progress | None = None,
) -> Profile:
    """Describe each column of a DataFrame or a file, and find the domains of `kb` that fit it.

    The result shows itself at a prompt and in a notebook. Its `map` can be passed to `cleanse`.
    """
    from dqs.jobs.profile import profiling

    return profiling.profile(Session(store), frame, kb, progress=progress)


def cleanse(
    frame: Frame,
    kb: str | os.PathLike[str],
    map: Mapping[str, str],
    *,
    data_only: bool = False,
    fill: bool = False,
    propose: bool = False,
    names: str | None = None,
    auto_correct: float | None = None,
    suggest: float | None = None,
    store: StoreLocation = None,
) -> Frame:
    """Cleanse the columns that `map` gives a domain, and return a new frame of the same kind.

    That is a pandas DataFrame, which keeps its index, a Polars DataFrame or an Arrow table.
    Each mapped column `X` becomes `X_Source`, `X_Output`, `X_Status` and so on, or with
    `data_only` just holds the cleansed values. `fill` fills a blank member of a composite domain
    if only one value fits. `propose` queues new and suggested values for review. `auto_correct`
    and `suggest` are the confidences from which a guess is applied or suggested.
    `names="snake"` gives the columns names that need no quoting in SQL.
    A pandas result's `attrs["kb"]` names the version that was used.
    """
    from dqs.jobs.cleanse.description import CleanseJob
    from dqs.jobs.cleanse.frames import cleanse_frame

    job = CleanseJob(
        kb=as_name(kb),
        map=map,
        data_only=data_only,
        fill=fill,
        propose=propose,
        names=names,
        auto_correct=auto_correct,
        suggest=suggest,
    )
    return cleanse_frame(Session(store), job, frame)


def match(
    frame: Frame,
    with_: Any = None,
    *,
    key: str | None = None,
    on: Sequence[str] = (),
    must: Sequence[str] = (),
    kb: str | os.PathLike[str] | None = None,
    policy: str | None = None,
    map: Mapping[str, str] | None = None,
    with_key: str | None = None,
    with_column: Mapping[str, str] | None = None,
    one_to_one: bool = False,
    survive: Sequence[str] = (),
    previous: Any = None,
    names: str | None = None,
    store: StoreLocation = None,
    progress: Progress | None = None,
) -> MatchResult[Frame]:
    """Find the duplicates in a DataFrame, or link each of its records to one in `with_`.

    A Polars DataFrame or an Arrow table serves too, and gives tables of its own kind.
    The result has the `records` with their clusters or partners, the `golden` records and the
    `pairs`. Without a `key`, the index names the records. `on` lists the only columns to compare,
    each as `COLUMN` or `COLUMN:ROLE`, and `must` those that must agree. Columns that `map` gives a
    domain of `kb` are compared after cleansing. `with_key` and `with_column` give the names that
    columns have in `with_`. `survive` lists rules such as `Phone=newest:Updated`. Clusters keep
    the ids that they had in the `previous` result. A `policy` of `kb` supplies what is not given.
    `names="snake"` gives the columns names that need no quoting in SQL.
    """
    from dqs.jobs.match.description import MatchJob
    from dqs.jobs.match.frames import match_frame

    job = MatchJob(
        key=key,
        on=on,
        must=must,
        kb=None if kb is None else as_name(kb),
        policy=policy,
        map=map,
        with_key=with_key,
        with_column=with_column,
        one_to_one=one_to_one,
        survive=survive,
        names=names,
    )
    return match_frame(Session(store), job, frame, with_, previous, progress)


def run(
    path: str | os.PathLike[str],
    *,
    check: bool = False,
    full: bool = False,
    store: StoreLocation = None,
    progress: Progress | None = None,
) -> JobSummary:
    """Run a job file, and return the summaries of its `cleanse` and its `match`.

    A gate that is met raises a `GateError`. With `full`, a job that has `since` starts over. With
    `check`, the job is only tried: a fault raises its error, and both summaries are None.
    """
    from dqs.jobs.job_files import checking, running
    from dqs.jobs.job_files.wording import JobFileWording, wording_errors

    wording = JobFileWording(PythonWording())
    with wording_errors(wording):
        if check:
            checking.check_file(path, store)
            return running.JobSummary()
        return running.run_file(path, store, wording, full=full, progress=progress)


def revert(
    url: str, *, table: str | None = None, run: int | None = None, changes_table: str | None = None
) -> Reverted:
    """Put back the cells that a cleanse in place changed, unless they have changed since.

    Without a `run`, this reverts the table's newest one that is not yet reverted. The result counts
    the cells that were `restored` and `skipped`.
    """
    from dqs.jobs import revert as revert_jobs

    return revert_jobs.revert(url, table, run, changes_table)


def changes(
    url: str, *, table: str | None = None, changes_table: str | None = None
) -> list[LoggedRun]:
    """List the runs that changed cells in place, the newest first, as `dqs revert --list` does."""
    from dqs.jobs import revert as revert_jobs

    return revert_jobs.list_changes(url, table, changes_table)


def explain(
    kb: str,
    domain: str,
    *values: object,
    auto_correct: float | None = None,
    suggest: float | None = None,
    store: StoreLocation = None,
) -> list[Explanation]:
    """Show how each value is judged: its verdict, the steps tried, and the nearest values."""
    from dqs.jobs.cleanse import explaining

    return explaining.explain(
        Session(store), kb, domain, *values, auto_correct=auto_correct, suggest=suggest
    )


def discover(
    source: str | os.PathLike[str] | Source | pd.DataFrame,
    kb: str,
    map: Mapping[str, str],
    *,
    store: StoreLocation = None,
    progress: Progress | None = None,
) -> Discovered:
    """Profile the mapped columns, and queue for review the values that the draft lacks.

    `progress` is called with the number of rows done and, if it is known, the share that is read.
    """
    from dqs.jobs.review import discovering

    return discovering.discover(Session(store), source, kb, map, progress=progress)
