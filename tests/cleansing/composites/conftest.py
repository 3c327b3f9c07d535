"""A knowledge base with a composite domain of city, state and ZIP code."""

from pathlib import Path

import pytest

import dqs

PLACES = """town,state,zip
Boston,MA,02108
Boston,MA,02109
Boston,VA,22713
Marion,MA,02738
Marlon,TX,75001
Los Angeles,CA,90001
Reno,NV,89501
Salt Lake City,UT,84101
"""


@pytest.fixture
def kb(run):
    """A draft whose composite domain `place` has known combinations and the rule `la`."""
    Path("places.csv").write_text(PLACES)
    run("kb create kb")
    run("domain create kb city")
    run("domain copy reference us-ca-state kb --name state")
    run("domain copy reference us-zip kb --name zip")
    run("composite create kb place city state zip")
    imported = run("composite import kb place places.csv --map town=city")
    assert "Added 6 values to city" in imported.stderr
    run("value add kb city 'Los Angeles' LA")
    dqs.rule.add("kb", "place", "la", "if city equals LA then state equals California")
    return "kb@draft"
