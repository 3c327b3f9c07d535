"""Reading the DataFrames that a Python caller hands to a match."""

import pandas as pd

from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.records import Records, read_other, read_records
from dqs.tables.table import table_of_frame


def read_frames(
    job: MatchJob, frame: pd.DataFrame, other_frame: pd.DataFrame | None
) -> tuple[Records, Records | None]:
    """Read a DataFrame, and the one to link it with if there is one."""
    job.check_mode(linking=other_frame is not None, has_previous=False)
    records = read_records(table_of_frame(frame), job.key)
    if other_frame is None:
        return records, None
    other_table = table_of_frame(other_frame)
    return records, read_other(other_table, job.key, job.with_key, None, len(records))
