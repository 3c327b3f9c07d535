"""A project that a test cleanses, matches and decides on, without a service or a queue."""

import csv
import shutil
import tempfile
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from dqs.jobs.projects.duplicates import browsing, deciding, downloading
from dqs.jobs.projects.duplicates.browsing import Paging
from dqs.jobs.projects.duplicates.choices import MatchChoices
from dqs.jobs.projects.duplicates.deciding import Selection
from dqs.jobs.projects.duplicates.downloading import Download
from dqs.jobs.projects.duplicates.filters import Filter
from dqs.jobs.projects.duplicates.opened import Match
from dqs.jobs.projects.records import Choices, Project, Reading, Work
from dqs.jobs.projects.work.kinds import KINDS, Task
from dqs.jobs.session import Session
from dqs.messages import PythonWording
from dqs.store.projects import WorkState

CUSTOMERS = Path(__file__).parents[4] / "examples" / "customers.csv"
EVERYTHING = Paging(limit=10_000)


class Desk:
    def __init__(self, path=CUSTOMERS):
        now = datetime.now(UTC)
        self.project = Project(
            id="0" * 32,
            name=Path(path).name,
            owner="ann",
            size=0,
            created_at=now,
            used_at=now,
            is_temporary=False,
            choices=Choices(),
            folder=Path(tempfile.mkdtemp(dir=Path.cwd())),
            latest={},
            finished={},
        )
        shutil.copyfile(path, self.project.source().location)

    def read_as(self, **reading):
        self.project = replace(self.project, choices=Choices(reading=Reading(**reading)))

    def cleanse(self, map):
        self._work("cleanse", replace(self.project.choices, map=map).to_data())

    def run(self, **choices):
        reading = asdict(self.project.choices.reading)
        self._work("match", {"reading": reading, **MatchChoices(**choices).to_data()})
        self.reopen()
        return self

    def _work(self, kind, options):
        work = Work(
            id=0,
            kind=kind,
            actor="ann",
            state=WorkState.DONE,
            attempts=1,
            changed_at=datetime.now(UTC),
            options=options,
            outcome={},
            folder=Path(tempfile.mkdtemp(dir=self.project.folder)),
        )
        KINDS[kind].load()(Task(Session(), self.project, work, PythonWording(), lambda *_: None))
        self.project = replace(self.project, finished={**self.project.finished, kind: work})

    def reopen(self):
        """Open the match afresh, as after a restart."""
        work = self.project.finished["match"]
        self.match = Match(work.folder, self.project.folder, self.project.source(work.reading))

    @property
    def overview(self):
        return browsing.overview(self.match)

    def pairs(self, **wanted):
        return browsing.pairs(self.match, Filter(**wanted), EVERYTHING).items

    def clusters(self, *, alone_too=False, **wanted):
        page = browsing.clusters(self.match, Filter(**wanted), EVERYTHING, alone_too=alone_too)
        return page.items

    def groups(self):
        """The keys of each cluster that has several records."""
        return {" ".join(record.key for record in each.records) for each in self.clusters()}

    def record(self, key):
        return self.match.kept.cells["key"].to_pylist().index(str(key))

    def pair(self, *keys):
        [pair] = [each for each in self.pairs() if [r.key for r in each.records] == list(keys)]
        return pair.id

    def decide(self, *, same, by="ann", revision=None, **selected):
        selection = Selection(revision or self.overview.revision, **selected)
        return deciding.decide(Session(actor=by), self.match, selection, same=same)

    def take_out(self, *keys, by="ann", revision=None):
        records = [self.record(key) for key in keys]
        revision = revision or self.overview.revision
        return deciding.take_out(Session(actor=by), self.match, revision, records)

    def undo(self, by="ann", **which):
        return deciding.undo(Session(actor=by), self.match, **which)

    def download(self, table, ending="csv", *, bom=False):
        path = Path(tempfile.mkdtemp(dir=self.project.folder)) / f"{table}.{ending}"
        downloading.write(self.match, Download(table), path, bom=bom)
        return path

    def rows(self, table):
        with self.download(table).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))
