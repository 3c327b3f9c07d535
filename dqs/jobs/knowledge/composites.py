"""Jobs on composite domains as wholes. Their rules and combinations have files of their own."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dqs.jobs.session import Session
from dqs.knowledge.checks import check_name
from dqs.knowledge.composites import new_composite, with_settings
from dqs.knowledge.records import Composite


class Overview(NamedTuple):
    """A composite domain in a listing, with how many rules and known combinations it has."""

    name: str
    members: Sequence[str]
    rules: int
    combinations: int
    description: str

    @classmethod
    def of(cls, composite: Composite, combinations: int) -> "Overview":
        """Sum up a composite domain that has so many known combinations."""
        rules = len(composite.rules)
        return cls(composite.name, composite.members, rules, combinations, composite.description)


def create(
    session: Session,
    kb: str,
    name: str,
    *members: str,
    delimiter: str | None = None,
    description: str = "",
) -> None:
    """Create a composite domain whose members are domains of the draft."""
    with session.editing(kb) as draft:
        member_names = [draft.domain(member).name for member in members]
        draft.add_composite(new_composite(name, member_names, description, delimiter))


def change_settings(session: Session, kb: str, name: str, settings: Mapping[str, Any]) -> None:
    """Change the `delimiter`, the `description` or both. None is the default delimiter."""
    with session.editing(kb) as draft:
        composite = draft.composites.load(name, whole=False)
        draft.composites.update(name, with_settings(composite, settings))


def show(session: Session, kb: str, name: str) -> Composite:
    """Return a composite domain of the draft, or of the version that `kb` selects."""
    return session.load(kb, bare="draft").composite(name)


def rename(session: Session, kb: str, name: str, new_name: str) -> None:
    """Rename a composite domain."""
    with session.editing(kb) as draft:
        composite = draft.composites.load(name, whole=False)
        draft.refuse_taken(new_name, but=composite.name)
        renamed = dataclasses.replace(composite, name=check_name(new_name, "domain"))
        draft.composites.update(name, renamed)


def delete(session: Session, kb: str, name: str) -> None:
    """Delete a composite domain from the draft. Its members stay."""
    with session.editing(kb) as draft:
        draft.composites.delete(name)


def list_composites(session: Session, kb: str) -> Sequence[Overview]:
    """List the composite domains of the draft, or of the version that `kb` selects."""
    composites = session.load(kb, bare="draft").composites
    return [Overview.of(composite, len(composite.combinations)) for composite in composites]
