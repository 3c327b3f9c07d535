"""Looking through knowledge bases from a long-running process, at any size."""

from collections.abc import Sequence
from typing import Any

from dqs.jobs import kb_names
from dqs.jobs.knowledge import bases
from dqs.jobs.knowledge.domains import overviews
from dqs.jobs.knowledge.library import Library, Loaded
from dqs.knowledge.checks import check_text
from dqs.knowledge.diff import Change, diff
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import Domain, Kind, KnowledgeBase
from dqs.store import browsing
from dqs.text.keys import key


def state_of(library: Library, spec: str) -> Loaded:
    """A bare name means the draft."""
    bare = kb_names.parse(spec)[1] is None and not kb_names.is_reference(spec)
    return library.get(f"{spec}@draft" if bare else spec)


def overview(library: Library, spec: str) -> dict[str, Any]:
    loaded = state_of(library, spec)
    name, selector = kb_names.parse(loaded.kb.label)
    versions = bases.versions(library.session, name)
    published = versions[-1].content_hash if versions else None
    return {
        "name": name,
        "kb": loaded.kb.label,
        "description": loaded.kb.description,
        "editable": selector == "draft",
        "unpublished_changes": selector == "draft" and published != loaded.content_hash,
        "domains": overviews(loaded.kb),
        "composites": {each.name: each.members for each in loaded.kb.composites},
        "versions": versions,
    }


def changes(library: Library, spec: str) -> Sequence[Change]:
    name = kb_names.parse(spec)[0]
    kb_names.refuse_reference(name)
    published = bases.versions(library.session, name)
    return diff(library.get(name).kb if published else KnowledgeBase(), state_of(library, name).kb)


def values(
    library: Library, spec: str, domain: str, search: str, offset: int, size: int
) -> browsing.Page:
    name, selector = kb_names.parse(spec)
    search = check_text(search, "search").strip()
    if not (isinstance(selector, int) or kb_names.is_reference(spec)):
        with library.session.reading(name) as draft:
            return browsing.page(draft.domain(domain), search, offset, size)
    found = library.get(spec).kb.domain(domain)
    groups: list[browsing.Group] = []
    for value in Groups(found.values, found.settings.case_sensitive).by_group():
        if value.target is None:
            groups.append(browsing.Group(value.text, value.kind, [], []))
        else:
            (groups[-1].errors if value.kind is Kind.ERROR else groups[-1].synonyms).append(
                value.text
            )
    if wanted := key(search):
        groups = [
            g for g in groups if any(wanted in key(t) for t in (g.value, *g.synonyms, *g.errors))
        ]
    return browsing.Page(len(groups), groups[offset : offset + size])


def about_domain(library: Library, spec: str, domain: str) -> Domain:
    """A draft's domain comes without its values."""
    name, selector = kb_names.parse(spec)
    if isinstance(selector, int) or kb_names.is_reference(spec):
        return library.get(spec).kb.domain(domain)
    with library.session.reading(name) as draft:
        return draft.domain(domain).outline()
