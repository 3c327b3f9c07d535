"""Opening any source as batches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dqs.tables import files
from dqs.tables.csv_reader import read_csv
from dqs.tables.decoding import utf8_blocks
from dqs.tables.places import Source
from dqs.tables.table import Notes, Table


@contextmanager
def open_table(source: Source, wanted: Sequence[str] = ()) -> Iterator[Table]:
    """`wanted` names the columns that the job needs, by which a file's header is found."""
    with files.reading(source.location) as stream:
        notes = Notes()
        blocks = utf8_blocks(stream, source.name, source.encoding, notes)
        table = read_csv(blocks, source.name, wanted, source, notes)
        table.share_read = lambda: files.share_read(stream)
        yield table
