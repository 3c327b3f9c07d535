"""A small table and its knowledge, for the tests of job files."""

from pathlib import Path

import pytest

ORDERS = """\
Id,Name,Email,State
1,Ann Lee,ann.lee@example.org,Tennessee
2,Ann Lee,ann.lee@example.org,TN
3,Bob Stone,bob@example.org,Alberta
4,Cy Young,cy@example.org,Atlantis
"""


@pytest.fixture(autouse=True)
def orders(geo):
    Path("orders.csv").write_text(ORDERS)


@pytest.fixture
def files():
    """Give the content of every file in the test's folder."""
    return lambda: {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
