"""Looking through knowledge bases of any size, for the service's pages and routes.

A draft changes with each edit, so it is asked for just what is shown. A version never changes, so
it is loaded once and kept in the library. In all of these jobs, a name without `@` means the draft.
"""

from collections import Counter
from typing import Any
from weakref import WeakKeyDictionary

from dqs.jobs import kb_names
from dqs.jobs.knowledge import bases
from dqs.jobs.knowledge.library import Library, LoadedVersion
from dqs.jobs.knowledge.outlines import Outline, means_draft, overviews
from dqs.knowledge.checks import check_text
from dqs.knowledge.records import Domain, Kind, Value
from dqs.store import versions
from dqs.store.value_pages import Page, SortedValues

# The domains that have been paged through, by name, for as long as the library keeps their version.
_sorted_domains: WeakKeyDictionary[LoadedVersion, dict[str, SortedValues]] = WeakKeyDictionary()


def state_of(library: Library, spec: str) -> LoadedVersion:
    """Return a whole draft or version, ready to cleanse with."""
    if means_draft(spec):
        return library.get(f"{kb_names.parse(spec).name}@draft")
    return library.get(spec)


def overview(library: Library, spec: str) -> dict[str, Any]:
    """Describe a draft or a version: its domains with their sizes, and all of its versions."""
    if means_draft(spec):
        with library.session.reading(spec) as draft:
            label = draft.label
            description = draft.description
            outlines = [Outline.of_row(row) for row in draft.domains()]
            names = draft.composites.names()
            composites = tuple(draft.composites.load(name, whole=False) for name in names)
            has_changes = versions.has_unpublished_changes(draft)
    else:
        kb = library.get(spec).kb
        label = kb.label
        description = kb.description
        outlines = [Outline.of_domain(domain) for domain in kb.domains]
        composites = kb.composites
        has_changes = False
    name = kb_names.parse(label).name
    return {
        "name": name,
        "kb": label,
        "description": description,
        "editable": means_draft(spec),
        "unpublished_changes": has_changes,
        "domains": overviews(outlines),
        "composites": {composite.name: composite.members for composite in composites},
        "versions": bases.versions(library.session, name),
    }


def values(
    library: Library,
    spec: str,
    domain: str,
    search: str,
    offset: int,
    size: int,
    kind: Kind | None = None,
    *,
    count_all: bool = True,
) -> Page:
    """Return one page of a domain's groups that have a spelling with the search text in it.

    The search ignores case and accents. With a `kind`, only values of that kind are listed.
    Without `count_all`, a search that finds very many may stop counting them.
    """
    check_text(search, "search")
    if not means_draft(spec):
        return _sorted_values(library.get(spec), domain).page(search, offset, size, kind)
    with library.session.reading(spec) as draft:
        return draft.domain(domain).values.page(search, offset, size, kind, count_all)


def value_counts(library: Library, spec: str, domain: str) -> Counter[Kind]:
    """Count a domain's values of each kind."""
    if not means_draft(spec):
        return _sorted_values(library.get(spec), domain).counts
    with library.session.reading(spec) as draft:
        return draft.domain(domain).summary.value_counts()


def completions(library: Library, spec: str, domain: str, start: str, limit: int) -> list[Value]:
    """List the leading values and synonyms that a text may be the start or a part of."""
    check_text(start, "search")
    if not means_draft(spec):
        return _sorted_values(library.get(spec), domain).completing(start, limit)
    with library.session.reading(spec) as draft:
        return draft.domain(domain).values.completing(start, limit)


def about_domain(library: Library, spec: str, domain: str) -> Domain:
    """Return a domain for its settings, rewrites and rules. A draft's has nothing else."""
    if not means_draft(spec):
        return library.get(spec).kb.domain(domain)
    with library.session.reading(spec) as draft:
        return draft.domain(domain).outline(with_relations=False)


def _sorted_values(version: LoadedVersion, name: str) -> SortedValues:
    """Sort a domain of a version, or return it as it was sorted for an earlier page."""
    domain = version.kb.domain(name)
    by_name = _sorted_domains.setdefault(version, {})
    if domain.name not in by_name:
        by_name[domain.name] = SortedValues(domain)
    return by_name[domain.name]
