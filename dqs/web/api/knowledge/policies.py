"""The routes of match policies."""

from pydantic import Field

from dqs.errors import quoted
from dqs.jobs.knowledge import part_lists, policies
from dqs.knowledge.records import Policy
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Body, Done, Named, Renaming, new_router
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead

router = new_router()

_POLICY = "/kbs/{kb}/policies/{policy}"


class PolicySettings(Body):
    """The options of a match. In a change, one that is left out stays."""

    description: str = ""
    key: str = ""
    on: list[str] = Field(default_factory=list)
    must: list[str] = Field(default_factory=list)
    map: dict[str, str] = Field(default_factory=dict)
    with_key: str = ""
    with_column: dict[str, str] = Field(default_factory=dict)
    one_to_one: bool = False
    survive: list[str] = Field(default_factory=list)


class NewPolicy(PolicySettings):
    """A policy to create."""

    name: str


class PolicyChange(PolicySettings):
    """The settings to change. `"weights": null` drops the fitted weights."""

    weights: None = None


class PolicyEntry(NewPolicy):
    """A policy. If it has weights, they are from `fitted_on` records, and `shares` are theirs."""

    fitted_on: int | None
    shares: dict[str, float]


@router.get("/kbs/{kb}/policies")
@needs(Permission.READ)
def list_policies(kb: str, library: LibraryToRead) -> list[PolicyEntry]:
    """List the match policies with their settings."""
    return [_entry_of(policy) for policy in part_lists.policies(library, kb)]


@router.post("/kbs/{kb}/policies", status_code=201)
@needs(Permission.EDIT)
def create_policy(kb: str, body: NewPolicy, library: LibraryToEdit) -> Named:
    """Add a match policy to the draft."""
    policies.create(library.session, kb, body.name, body.model_dump(exclude={"name"}))
    name = body.name.strip()
    return Named(message=f"Created the policy {quoted(name)}.", name=name)


@router.post(f"{_POLICY}/change")
@needs(Permission.EDIT)
def change_policy(
    kb: str, policy: str, body: PolicyChange, library: LibraryToEdit, caller: CurrentCaller
) -> Done:
    """Change the settings that are sent. Weights are dropped if what is compared changes."""
    settings = body.model_dump(exclude_unset=True)
    notes = policies.change_settings(library.session, kb, policy, settings)
    return Done.saying(caller.wording, f"Saved the policy {quoted(policy)}.", notes)


@router.post(f"{_POLICY}/rename")
@needs(Permission.EDIT)
def rename_policy(kb: str, policy: str, body: Renaming, library: LibraryToEdit) -> Named:
    """Rename a match policy."""
    policies.rename(library.session, kb, policy, body.name)
    name = body.name.strip()
    return Named(message=f"Renamed {quoted(policy)} to {quoted(name)}.", name=name)


@router.post(f"{_POLICY}/delete")
@needs(Permission.EDIT)
def delete_policy(kb: str, policy: str, library: LibraryToEdit) -> Done:
    """Delete a match policy from the draft."""
    policies.delete(library.session, kb, policy)
    return Done(message=f"Deleted the policy {quoted(policy)} from the draft.")


def _entry_of(policy: Policy) -> PolicyEntry:
    weights = policy.weights
    settings = {name: getattr(policy, name) for name in NewPolicy.model_fields}
    settings |= {"map": dict(policy.map), "with_column": dict(policy.with_column)}
    return PolicyEntry(
        **settings,
        fitted_on=weights.records if weights else None,
        shares=dict(weights.shares) if weights else {},
    )
