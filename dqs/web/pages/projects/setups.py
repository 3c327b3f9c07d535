"""The pages on which a project's match or link is set up."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from dqs.errors import DqsError, StorageError
from dqs.jobs.knowledge import bases, part_lists
from dqs.jobs.knowledge.library import Library
from dqs.jobs.match.headings import fields_of
from dqs.jobs.projects.duplicates.choices import MatchChoices, has_result, policy_suits
from dqs.jobs.projects.duplicates.opened import match_of
from dqs.jobs.projects.links.choices import LinkChoices
from dqs.jobs.projects.preview import start_of
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.shelf import Shelf
from dqs.matching import Role, role_named
from dqs.matching.survivorship.rules import SurvivalRules
from dqs.store.bundled import REFERENCE
from dqs.web.access import Permission, caller_of, needs
from dqs.web.dependencies import ProjectQueue, library_of
from dqs.web.pages.projects.frame import render_project
from dqs.web.project_access import ReachedProject, listed_projects

router = APIRouter()


@router.get("/projects/{project_id}/duplicates/setup")
@needs(Permission.PROJECTS)
def match_setup_page(
    request: Request, project: ReachedProject, kb: str = "", policy: str = ""
) -> Response:
    """Offer a match, with the choices of the last one that was asked for, or with a policy."""
    offered = MatchChoices(kb=kb, policy=policy) if kb and policy else None
    return render_match_setup(request, project, offered)


@router.get("/projects/{project_id}/links/setup")
@needs(Permission.PROJECTS)
def link_setup_page(
    request: Request,
    project: ReachedProject,
    queue: ProjectQueue,
    other: str | None = None,
    kb: str = "",
    policy: str = "",
) -> Response:
    """Offer a link with the project `other`, or else with that of the last link."""
    chosen = LinkChoices.of(project.latest.get("link"))
    if other is not None and other != chosen.with_project:
        chosen = LinkChoices(with_project=other, key=chosen.key)
    if kb and policy:
        chosen = LinkChoices(with_project=chosen.with_project, kb=kb, policy=policy)
    return render_link_setup(request, project, queue.shelf, chosen)


def render_match_setup(
    request: Request, project: Project, chosen: MatchChoices | None = None, fault: str | None = None
) -> Response:
    """Answer with the set-up of a match. `fault` says why the last one cannot be shown."""
    work = project.latest.get("match")
    chosen = chosen or MatchChoices.of(work)
    preview = start_of(project)
    fields = fields_of(preview.headings)
    return render_project(
        request,
        "duplicates/setup.html",
        project,
        work=work,
        preview=preview,
        fields=fields,
        chosen=chosen,
        compared=_compared(project, chosen, [field.name for field in fields]),
        roles=list(Role),
        survival=SurvivalRules.parse(chosen.survive),
        policies=_policies(library_of(request), chosen),
        fault=fault,
        has_result=has_result(project, project.choices.reading),
    )


def render_link_setup(
    request: Request,
    project: Project,
    shelf: Shelf,
    chosen: LinkChoices | None = None,
    fault: str | None = None,
) -> Response:
    """Answer with the set-up of a link. `fault` says why the last one cannot be shown."""
    work = project.latest.get("link")
    chosen = chosen or LinkChoices.of(work)
    listed = listed_projects(caller_of(request), shelf)
    others = {other.id: other for other in listed if other.id != project.id}
    other = others.get(chosen.with_project)
    sides = [project, other] if other else [project]
    previews = [start_of(side) for side in sides]
    return render_project(
        request,
        "links/setup.html",
        project,
        work=work,
        chosen=chosen,
        others=others.values(),
        other=other,
        previews=previews,
        fields=[fields_of(preview.headings) for preview in previews],
        policies=_policies(library_of(request), chosen),
        has_result=any(has_result(side, side.choices.reading) for side in sides),
        fault=fault,
    )


def _compared(project: Project, chosen: MatchChoices, names: list[str]) -> dict[str, str]:
    """Give the columns that were chosen, or else last compared, their roles. "" is to guess one."""
    compared: dict[str, str] = {}
    for text in chosen.on:
        name, _, role = (text, "", "") if text in names else text.rpartition(":")
        with suppress(DqsError):
            compared[name] = role and role_named(role)
    if not compared and "match" in project.finished:
        with suppress(StorageError):
            compared = match_of(project).kept.manifest.compared
    return compared if compared.keys() & set(names) else dict.fromkeys(names, "")


def _policies(library: Library, chosen: MatchChoices | LinkChoices) -> dict[str, list[str]]:
    """Name the policies that suit, in each knowledge base's newest version and in its draft."""
    linking = isinstance(chosen, LinkChoices)

    def suiting(kb: str) -> list[str]:
        policies = part_lists.policies(library, kb)
        return [policy.name for policy in policies if policy_suits(policy, linking=linking)]

    listed = {}
    for entry in bases.list_bases(library.session):
        if entry.name == REFERENCE:
            continue
        if entry.version:
            listed[entry.name] = suiting(f"{entry.name}@{entry.version}")
        listed[f"{entry.name}@draft"] = suiting(entry.name)
    if chosen.kb and chosen.policy and not listed.get(chosen.kb):  # as of an earlier version
        listed[chosen.kb] = [chosen.policy]
    return {kb: names for kb, names in listed.items() if names}
