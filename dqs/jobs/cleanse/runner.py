"""The one loop of cleansing: it reads a source batch by batch, and feeds the results to sinks.

The runner does not know what becomes of a result. To do something new with it, write a `Sink`.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing
from functools import partial
from typing import Protocol, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqs.cleansing.batches.cleanser import CleansedBatch, Cleanser
from dqs.cleansing.batches.grades import STATUS_OF_GRADE
from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.plan import Plan
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.summary import GradeCounts, Summary
from dqs.jobs.progress import Progress
from dqs.system.workers import Workers
from dqs.tables.table import Table

_Cleanse: TypeAlias = Callable[[pd.DataFrame], CleansedBatch]


class Sink(Protocol):
    """Something that takes the results of a cleanse, such as a writer or a tally.

    Each step is taken for all sinks, in their order, before the next step. A class that derives
    from this one may leave out the steps in which it has nothing to do.
    """

    def start(self, source: Table, layout: ResultLayout, cleanup: ExitStack) -> None:
        """Get ready. What must be closed, or undone after an error, is put on `cleanup`."""
        return

    def add(self, batch: CleansedBatch) -> None:
        """Take the next batch. This runs on a second thread, while another batch is cleansed."""
        return

    def finish(self, summary: Summary) -> None:
        """Add notes, and do what can still fail. The source is closed, and nothing has changed."""
        return

    def commit(self, summary: Summary) -> None:
        """Make the changes that last, or those that are due if the job has failed."""
        return


def run(
    job: CleanseJob,
    plan: Plan,
    source: AbstractContextManager[Table],
    sinks: Sequence[Sink],
    progress: Progress | None = None,
    cleansing: Callable[..., CleansedBatch] | None = None,
) -> Summary:
    """Open a source, cleanse all of it into the sinks, and commit them.

    A caller that has the verdicts already passes `cleansing`, which takes a batch and the `layout`.
    """
    with ExitStack() as cleanup:
        with source as table:
            plan = plan.in_date_system(table.date_system)
            layout = ResultLayout(plan, table.names, table.name, data_only=job.data_only)
            counter = _GradeCounter(layout)
            for sink in sinks:
                sink.start(table, layout, cleanup)
            with closing(Workers()) as workers:
                if cleansing:
                    cleanse: _Cleanse = partial(cleansing, layout=layout)
                else:
                    cleanse = Cleanser(layout, workers).cleanse
                _feed(table, cleanse, [counter, *sinks], progress)
        summary = Summary.of(job, layout, counter.records, counter.columns)
        summary.notes.extend(table.notes.lines())
        for sink in sinks:
            sink.finish(summary)
        for sink in sinks:
            sink.commit(summary)
    return summary


def _feed(
    table: Table, cleanse: _Cleanse, sinks: Sequence[Sink], progress: Progress | None
) -> None:
    """Cleanse each batch, and give it to the sinks.

    They take one batch on a second thread while the next is cleansed, since Arrow releases the GIL.
    """

    def hand_over(batch: CleansedBatch) -> None:
        for sink in sinks:
            sink.add(batch)

    records_read = 0
    handing_over = None
    with ThreadPoolExecutor(1) as background:
        for batch in table.batches:
            cleansed = cleanse(batch)
            if handing_over:
                handing_over.result()
            handing_over = background.submit(hand_over, cleansed)
            records_read += len(batch)
            if progress:
                progress(records_read, table.share_read())
        if handing_over:
            handing_over.result()


class _GradeCounter(Sink):
    """Counts the grades of the records, and of each mapped column."""

    def __init__(self, layout: ResultLayout) -> None:
        self.records = [0] * len(STATUS_OF_GRADE)
        self.columns = {column: [0] * len(STATUS_OF_GRADE) for column in layout.plan.judges}

    def add(self, batch: CleansedBatch) -> None:
        _count_into(self.records, batch.record_grades)
        for column, grades in batch.column_grades.items():
            _count_into(self.columns[column], grades)


def _count_into(counts: GradeCounts, grades: NDArray[np.int8]) -> None:
    for grade, count in enumerate(np.bincount(grades).tolist()):
        counts[grade] += count
