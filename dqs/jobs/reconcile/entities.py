"""A published version's leading values as entities, each with an id that lasts."""

from typing import NamedTuple
from urllib.parse import quote, unquote

from dqs.cleansing.values.judge import Judge
from dqs.errors import NotFoundError, quoted
from dqs.jobs import kb_names
from dqs.jobs.knowledge.library import Library, LoadedVersion
from dqs.knowledge.records import Domain, Kind


class Entity(NamedTuple):
    """A stored value that cleansing writes, and the name of its domain."""

    domain: str
    value: str

    @property
    def id(self) -> str:
        """The id, such as `city:New%20York`. It is the same in each version that has the value."""
        return f"{quote(self.domain, safe='')}:{quote(self.value, safe='')}"


def published(library: Library, kb: str) -> LoadedVersion:
    """Return the version that a name means, which is the newest unless it says otherwise."""
    name, selector = kb_names.parse(kb)
    if selector == "draft":
        raise NotFoundError(f"A draft is not offered for reconciling. Publish it, and name {name}.")
    try:
        return library.get(kb)
    except NotFoundError as error:
        raise NotFoundError(error.cause) from None  # its remedy may offer the draft


def types(version: LoadedVersion) -> list[Domain]:
    """List the domains that have entities. One that only checks a form, as of phones, has none."""
    return [
        domain
        for domain in version.kb.domains
        if any(value.kind is Kind.LEADING for value in domain.values)
    ]


def entity_of(judge: Judge, text: str | None) -> Entity | None:
    """Return the entity of which a text is a right spelling, if there is one."""
    value = judge.lexicon.exact(text) if text else None
    if value is None or value.kind not in (Kind.LEADING, Kind.SYNONYM):
        return None
    return Entity(judge.name, judge.lexicon.output(value))


def find(version: LoadedVersion, id: str) -> Entity:
    """Return the entity of an id. If its value has become a synonym, that is its leading value."""
    domain, separator, value = id.partition(":")
    entity = None
    if separator:
        entity = entity_of(version.judges.domain(unquote(domain)), unquote(value))
    if entity is None:
        raise NotFoundError(f"No entity {quoted(id)} in {version.kb.label}.")
    return entity


def synonyms(version: LoadedVersion, entity: Entity) -> list[str]:
    """List the other right spellings of an entity."""
    values = version.kb.domain(entity.domain).values
    return sorted(
        value.text
        for value in values
        if value.kind is Kind.SYNONYM and value.target == entity.value
    )
