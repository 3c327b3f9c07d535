"""Tables to try, and a way to read a text as a delimited file, for the tests in this folder."""

from pathlib import Path

from hypothesis import strategies as st

from dqs.tables.places import Source
from dqs.tables.reading import open_table

_cells = st.text('ab é,;"\n\r', max_size=4)
# Small tables whose cells hold every character that CSV treats specially.
grids = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(_cells, min_size=width, max_size=width), min_size=1, max_size=8)
)


def read(content, wanted=("a",), **options):
    """Save the text or bytes as a file, and return its header and its rows as dqs reads them."""
    Path("in.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    rows = []
    with open_table(Source("in.csv", **options), wanted) as table:
        for batch in table.batches:
            rows += batch.to_numpy().tolist()
    return [table.names, *rows]
