"""How a project is linked with another."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dqs.jobs.match.description import MatchJob
from dqs.jobs.projects.duplicates.choices import ComparingChoices
from dqs.tables.places import Source


@dataclass(frozen=True, kw_only=True)
class LinkChoices(ComparingChoices):
    """The options of `dqs match --with` that a project has. `with_project` is the other's id."""

    with_project: str = ""
    with_key: str | None = None
    with_column: Mapping[str, str] = field(default_factory=dict)
    one_to_one: bool = False

    def match_job(self, source: Source, other_source: Source) -> MatchJob:
        """Describe the match that these choices ask for. That checks them too."""
        return MatchJob(
            source=source,
            key=self.key,
            on=self.on,
            must=self.must,
            with_=other_source,
            with_key=self.with_key,
            with_column=self.with_column,
            one_to_one=self.one_to_one,
            kb=self.kb,
            policy=self.policy,
        )
