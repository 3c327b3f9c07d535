"""How a project is linked with another."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from dqs.jobs.match.description import MatchJob
from dqs.jobs.projects.records import Work
from dqs.tables.places import Source


@dataclass(frozen=True, kw_only=True)
class LinkChoices:
    """The options of `dqs match --with` that a project has. `cleansed` prefers results to files."""

    with_project: str = ""
    key: str | None = None
    with_key: str | None = None
    with_column: Mapping[str, str] = field(default_factory=dict)
    on: Sequence[str] = ()
    must: Sequence[str] = ()
    one_to_one: bool = False
    kb: str | None = None
    policy: str | None = None
    cleansed: bool = True

    @classmethod
    def of(cls, work: Work | None) -> Self:
        """Return the choices with which a link was asked for, or with None the defaults."""
        options: Mapping[str, Any] = work.options if work else {}
        names = {option.name for option in fields(cls)}
        return cls(**{name: value for name, value in options.items() if name in names})

    def to_data(self) -> dict[str, Any]:
        """Return the choices as data that JSON can hold."""
        return asdict(self)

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
