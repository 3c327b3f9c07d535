"""Reading the DataFrames that a Python caller hands to a match."""

from dqs.jobs.match.clusters.previous import read_previous
from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.records import Records, read_linked, read_other, read_records
from dqs.matching import check_size
from dqs.tables.frames import as_pandas
from dqs.tables.table import Column, Table


def read_frames(
    job: MatchJob,
    frame: object,
    other_frame: object,
    previous_frame: object = None,
) -> tuple[Records, Records | None, Records | None]:
    """Read a caller's frame, and any that it is linked with or that is the previous result."""
    job.check_mode(linking=other_frame is not None, has_previous=previous_frame is not None)
    read = read_records if other_frame is None else read_linked
    records = read(_as_table(frame, "the DataFrame"), job.key)
    other = previous = None
    if other_frame is not None:
        other_table = _as_table(other_frame, "the other DataFrame")
        other = read_other(other_table, job.key, job.with_key, None, len(records))
    if previous_frame is not None:
        previous = read_previous(_as_table(previous_frame, "the previous result"), job.key)
    return records, other, previous


def _as_table(given: object, name: str) -> Table:
    """Present a copy, since the caller may change the frame before asking for golden records."""
    frame = as_pandas(given)
    check_size(len(frame))
    return Table(name, [Column(str(label)) for label in frame.columns], iter([frame.copy()]))
