"""Results that are kept in a folder, without a service or a queue."""

import pytest

from tests.jobs.projects.result.bench import Bench


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "project")
