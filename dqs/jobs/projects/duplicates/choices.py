"""How a project is matched: the steward's choices, and the records that they are applied to."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

from dqs.jobs.match.description import MatchJob
from dqs.jobs.projects.records import Project, Reading, Work
from dqs.jobs.projects.result.downloading import cleansed_table
from dqs.jobs.projects.result.log import copy_log
from dqs.jobs.projects.result.opened import Result, result_of
from dqs.knowledge.records import Policy
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.tables.table import Table

_CLEANSED = "cleansed"
_ONLY_FOR_PAGES = shutil.ignore_patterns("words-*", "order-*", "records.*")


@dataclass(frozen=True, kw_only=True)
class ComparingChoices:
    """What a match and a link both let a steward choose. `cleansed` prefers results to files."""

    key: str | None = None
    on: Sequence[str] = ()
    must: Sequence[str] = ()
    kb: str | None = None
    policy: str | None = None
    cleansed: bool = True

    @classmethod
    def of(cls, work: Work | None) -> Self:
        """Return the choices with which some work was asked for, or with None the defaults."""
        options: Mapping[str, Any] = work.options if work else {}
        names = {option.name for option in fields(cls)}
        return cls(**{name: value for name, value in options.items() if name in names})

    def to_data(self) -> dict[str, Any]:
        """Return the choices as data that JSON can hold."""
        return asdict(self)


@dataclass(frozen=True, kw_only=True)
class MatchChoices(ComparingChoices):
    """The options of `dqs match` that a project has."""

    survive: Sequence[str] = ()

    def match_job(self, source: Source) -> MatchJob:
        """Describe the match that these choices ask for. That checks them too."""
        return MatchJob(
            source=source,
            key=self.key,
            on=self.on,
            must=self.must,
            survive=self.survive,
            kb=self.kb,
            policy=self.policy,
        )


def policy_suits(policy: Policy, *, linking: bool) -> bool:
    """Tell whether a policy can be used to link two tables, or else to find duplicates."""
    if policy.weights and policy.weights.is_linked != linking:
        return False
    if linking:
        return not policy.survive
    return not (policy.with_key or policy.with_column or policy.one_to_one)


def has_result(project: Project, reading: Reading) -> bool:
    """Tell whether the project's result is of the file as it is read in this way."""
    cleanse = project.finished.get("cleanse")
    return cleanse is not None and cleanse.reading == reading


def copy_result(project: Project, reading: Reading, folder: Path, source: Source) -> Result | None:
    """Give a match its own copy of any result, which later decisions and cleanses leave alone."""
    if not has_result(project, reading):
        return None
    shutil.copytree(project.finished["cleanse"].folder, folder / _CLEANSED, ignore=_ONLY_FOR_PAGES)
    copy_log(project.folder, folder / _CLEANSED)
    return copied_result(folder, source)


def copied_result(folder: Path, source: Source) -> Result:
    """Open the copy of a result in a match's folder."""
    return Result(folder / _CLEANSED, folder / _CLEANSED, source)


def matched_table(source: Source, result: Result | None) -> AbstractContextManager[Table]:
    """Open the table that is matched: the cleansed data, or with no result the file."""
    return cleansed_table(result) if result else open_table(source, ())


def why_out_of_date(project: Project, matched_revision: str | None) -> str | None:
    """Say what has changed since the last match, which was of this revision of the result."""
    work = project.finished["match"]
    return change_since(project, work.reading, matched_revision, MatchChoices.of(work).cleansed)


def change_since(
    project: Project, reading: Reading, matched_revision: str | None, prefers_cleansed: bool
) -> str | None:
    """Say what has changed since a project was read in this way, with its result at a revision."""
    if reading != project.choices.reading:
        return "The file is now read in another way."
    if not (prefers_cleansed and has_result(project, reading)):
        return None
    result = result_of(project)
    with result.current():
        revision = result.revision
    if matched_revision is None:
        return "The file has been cleansed since."
    if matched_revision.partition(".")[0] != result.manifest.id:
        return "The file has been cleansed again since."
    return None if matched_revision == revision else "The result has other decisions by now."
