"""Completing what a user is typing to an entity or a type."""

from dqs.jobs.knowledge import browsing
from dqs.jobs.knowledge.library import Library, LoadedVersion
from dqs.jobs.reconcile import entities
from dqs.jobs.reconcile.candidates import Query, reconcile
from dqs.jobs.reconcile.entities import Entity
from dqs.knowledge.records import Domain
from dqs.text.keys import key


def suggest_types(version: LoadedVersion, typed: str) -> list[Domain]:
    """List the types whose name holds the text. Those that start with it come first."""
    wanted = key(typed)
    holding = [domain for domain in entities.types(version) if wanted in key(domain.name)]
    return sorted(holding, key=lambda domain: not key(domain.name).startswith(wanted))


def suggest_entities(
    library: Library, version: LoadedVersion, typed: str, domain: str | None, most: int
) -> list[Entity]:
    """List the entity that the text spells, then those that it may be a part of, then guesses.

    OpenRefine starts its search with the text of the cell, which is often misspelt.
    """
    names = [domain] if domain else [listed.name for listed in entities.types(version)]
    [candidates] = reconcile(version, [Query(typed, tuple(names), most)])
    spelt = [candidate.entity for candidate in candidates if candidate.confidence == 1]
    guessed = [candidate.entity for candidate in candidates if candidate.confidence < 1]

    starting: list[Entity] = []
    holding: list[Entity] = []
    for name in names:
        judge = version.judges.domain(name)
        for value in browsing.completions(library, version.kb.label, name, typed, most):
            entity = Entity(judge.name, judge.lexicon.output(value))
            if key(value.text).startswith(key(typed)):
                starting.append(entity)
            else:
                holding.append(entity)
    return list(dict.fromkeys([*spelt, *starting, *holding, *guessed]))[:most]
