"""A project's folder in which a test cleanses files, and decides on the result."""

import csv
import tempfile
from pathlib import Path

from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.in_store import run_in_store
from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects.result import browsing, contradictions, deciding, downloading
from dqs.jobs.projects.result.browsing import Paging
from dqs.jobs.projects.result.deciding import InColumn, Selection
from dqs.jobs.projects.result.filters import Filter
from dqs.jobs.projects.result.keeping import ResultKeeper
from dqs.jobs.projects.result.log import Action
from dqs.jobs.projects.result.opened import Result
from dqs.jobs.session import Session
from dqs.tables.places import Source
from dqs.tables.reading import open_table


class Bench:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def cleanse(self, path, map, kb="reference", fill=False, **reading):
        self._source = Source(str(path), **reading)
        self._result_folder = Path(tempfile.mkdtemp(dir=self.folder))
        job = CleanseJob(source=self._source, kb=kb, map=map, fill=fill, data_only=True)
        table = open_table(self._source, list(map))
        run_in_store(Session(), job, table, [ResultKeeper(self._result_folder)])
        self.reopen()

    def cleanse_text(self, text, map, kb="reference", **options):
        Path("in.csv").write_text(text, "utf-8")
        self.cleanse("in.csv", map, kb, **options)

    def reopen(self):
        """Open the result afresh, as after a restart."""
        self.result = Result(self._result_folder, self.folder, self._source)
        contradictions.catch_up(Library(Session()), self.result)

    @property
    def revision(self):
        return browsing.overview(self.result).revision

    def values(self, column, **wanted):
        return browsing.values(self.result, Filter(column, **wanted), Paging()).items

    def everywhere(self, column, *sources):
        """Select the values that have these source texts."""
        chosen = [value for value in self.values(column) if value.source in sources]
        return Selection(self.revision, values=[InColumn(column, value.id) for value in chosen])

    def cells(self, column, *records):
        return Selection(self.revision, cells=[InColumn(column, record) for record in records])

    def shown(self, column, **wanted):
        return Selection(self.revision, shown=Filter(column, **wanted))

    def decide(self, selection, action, text=None, by="ann", overrule=False):
        """Make a decision and return it. Its warnings are then in `warnings`."""
        library = Library(Session(actor=by))
        decision, self.warnings = deciding.decide(
            library, self.result, selection, Action(action), text, overrule=overrule
        )
        return decision

    def undo(self, id=None, by="ann"):
        decision, self.warnings = deciding.undo(Library(Session(actor=by)), self.result, id)
        return decision

    def download(self, ending="csv", *, data_only=False, bom=False, **wanted):
        path = Path(tempfile.mkdtemp(dir=self.folder)) / f"result.{ending}"
        downloading.write(self.result, path, Filter(**wanted), data_only=data_only, bom=bom)
        return path

    def rows(self, **options):
        with self.download(**options).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def outputs(self, column):
        return [row[column] for row in self.rows(data_only=True)]
