"""The pages of what a knowledge base holds beside values, and of moving knowledge in and out."""

from functools import partial

from fastapi import APIRouter, Request, Response

from dqs.cleansing.guessing.model import AUTO_CORRECT, SUGGEST
from dqs.jobs.knowledge import bases, browsing, part_lists
from dqs.jobs.knowledge.outlines import Outline, means_draft
from dqs.jobs.projects.duplicates.choices import policy_suits
from dqs.knowledge.records import Composite, Domain
from dqs.matching.roles import Role
from dqs.valuetypes.registry import TYPE_CLASSES, TYPES_BY_OPTION
from dqs.web.access import Permission, caller_of, needs
from dqs.web.dependencies import LibraryToRead, ProjectQueue
from dqs.web.pages.filters import path_segment
from dqs.web.pages.paging import PageNumber, fetch_page
from dqs.web.pages.rendering import render
from dqs.web.project_access import listed_projects

router = APIRouter()

_PROJECTS_OFFERED = 10
_MOST_MEMBERS = 12  # in the form for a new composite domain


@router.get("/kbs/{kb}/relations/{domain:path}")
@needs(Permission.READ)
def relations_page(
    request: Request,
    kb: str,
    domain: str,
    library: LibraryToRead,
    search: str = "",
    page: PageNumber = 1,
) -> Response:
    """Show a page of a domain's term relations."""
    found, paging = fetch_page(page, partial(part_lists.relations, library, kb, domain, search))
    owner = browsing.about_domain(library, kb, domain)
    return _render(request, "relations", kb, owner, entries=found.entries, paging=paging)


@router.get("/kbs/{kb}/rewrites/{domain:path}")
@needs(Permission.READ)
def rewrites_page(request: Request, kb: str, domain: str, library: LibraryToRead) -> Response:
    """Show a domain's rewrites in their order."""
    return _render(request, "rewrites", kb, browsing.about_domain(library, kb, domain))


@router.get("/kbs/{kb}/rules/{domain:path}")
@needs(Permission.READ)
def rules_page(request: Request, kb: str, domain: str, library: LibraryToRead) -> Response:
    """Show the rules of a domain or of a composite domain."""
    return _render(request, "rules", kb, part_lists.domain_or_composite(library, kb, domain))


@router.get("/kbs/{kb}/settings/{domain:path}")
@needs(Permission.READ)
def settings_page(request: Request, kb: str, domain: str, library: LibraryToRead) -> Response:
    """Show the settings of a domain or of a composite domain."""
    owner = part_lists.domain_or_composite(library, kb, domain)
    if isinstance(owner, Composite):
        return _render(request, "composite_settings", kb, owner)
    return _render(
        request,
        "settings",
        kb,
        owner,
        unknown=Outline(owner, browsing.value_counts(library, kb, domain)).unknown,
        type_names=list(TYPE_CLASSES),
        types_by_option=TYPES_BY_OPTION,
        auto_correct=AUTO_CORRECT,
        suggest=SUGGEST,
    )


@router.get("/kbs/{kb}/composites")
@needs(Permission.READ)
def composites_page(request: Request, kb: str, library: LibraryToRead) -> Response:
    """List the composite domains."""
    return _render(
        request,
        "composites",
        kb,
        composites=part_lists.all_composites(library, kb),
        domains=[domain.name for domain in browsing.overview(library, kb)["domains"]],
        most_members=_MOST_MEMBERS,
    )


@router.get("/kbs/{kb}/composites/{composite:path}")
@needs(Permission.READ)
def combinations_page(
    request: Request,
    kb: str,
    composite: str,
    library: LibraryToRead,
    search: str = "",
    page: PageNumber = 1,
) -> Response:
    """Show a page of a composite domain's known combinations."""
    fetch = partial(part_lists.combinations, library, kb, composite, search)
    found, paging = fetch_page(page, fetch)
    owner = part_lists.composite(library, kb, composite)
    return _render(request, "combinations", kb, owner, entries=found.entries, paging=paging)


@router.get("/kbs/{kb}/policies")
@needs(Permission.READ)
def policies_page(request: Request, kb: str, library: LibraryToRead) -> Response:
    """List the match policies."""
    return _render(request, "policies", kb, policies=part_lists.policies(library, kb))


@router.get("/kbs/{kb}/policies/{policy}")
@needs(Permission.READ)
def policy_page(
    request: Request, kb: str, policy: str, library: LibraryToRead, queue: ProjectQueue
) -> Response:
    """Show a match policy's settings and weights."""
    stored = part_lists.policy(library, kb, policy)
    projects = listed_projects(caller_of(request), queue.shelf)[:_PROJECTS_OFFERED]
    tab = "Duplicates" if policy_suits(stored, linking=False) else "Links"
    return _render(
        request, "policy", kb, policy=stored, roles=list(Role), projects=projects, project_tab=tab
    )


@router.get("/kbs/{kb}/exclusions")
@needs(Permission.READ)
def exclusions_page(
    request: Request, kb: str, library: LibraryToRead, search: str = "", page: PageNumber = 1
) -> Response:
    """Show a page of the excluded terms."""
    found, paging = fetch_page(page, partial(part_lists.exclusions, library, kb, search))
    return _render(request, "exclusions", kb, entries=found.entries, paging=paging)


@router.get("/kbs/{kb}/transfer")
@needs(Permission.READ)
def transfer_page(request: Request, kb: str, library: LibraryToRead) -> Response:
    """Offer to export the knowledge base, and to bring knowledge into its draft."""
    overview = browsing.overview(library, kb)
    entries = bases.list_bases(library.session)
    return _render(
        request,
        "transfer",
        kb,
        name=overview["name"],
        versions=overview["versions"],
        domains=[domain.name for domain in overview["domains"]],
        composites=list(overview["composites"]),
        others=[browsing.overview(library, entry.name) for entry in entries],
    )


def _render(
    request: Request,
    template: str,
    kb: str,
    owner: Domain | Composite | None = None,
    /,
    **variables: object,
) -> Response:
    """Render a page inside `knowledge/frame.html`. `owner` is the domain that it is about."""
    kb_path = f"/kbs/{path_segment(kb)}"
    name = path_segment(owner.name) if owner else ""
    return render(
        request,
        f"knowledge/{template}.html",
        spec=kb,
        owner=owner,
        is_composite=isinstance(owner, Composite),
        editing=means_draft(kb) and caller_of(request).may(Permission.EDIT),
        kb_path=kb_path,
        domain_api=f"{kb_path}/domains/{name}",
        composite_api=f"{kb_path}/composites/{name}",
        **variables,
    )
