"""Links that users have stored."""

import shutil
from pathlib import Path

import pytest

from dqs.errors import StorageError
from dqs.jobs.projects.links import browsing, downloading
from dqs.jobs.projects.links.opened import Link


@pytest.fixture
def project():
    shutil.unpack_archive(Path(__file__).with_name("format_1.zip"), "project")
    return Path("project")


def test_a_link_and_its_decisions_of_the_first_format_open_whole(project):
    link = Link(project / "link", project)
    assert browsing.overview(link).decisions == 2
    downloading.write(link, downloading.LinkDownload.LINKED, Path("linked.csv"), bom=False)
    assert Path("linked.csv").read_bytes() == (project / "linked.csv").read_bytes()


def test_a_link_of_a_later_format_is_refused(project):
    manifest = project / "link" / "link.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 2', 1))
    with pytest.raises(StorageError, match="later release"):
        Link(project / "link", project)
