"""The roles that a user can have, and what each of them permits in the service."""

from enum import StrEnum

from dqs.store.accounts.users import Role


class Permission(StrEnum):
    """One kind of thing that the service lets a caller do."""

    READ = "read"
    CLEANSE = "cleanse"
    PROJECTS = "projects"
    ALL_PROJECTS = "all_projects"
    EDIT = "edit"
    DELETE_ANY_PROJECT = "delete_any_project"
    MANAGE_USERS = "manage_users"


# Each of these completes the sentence "You may not...".
ACTIVITIES = {
    Permission.READ: "read knowledge bases, queues and runs",
    Permission.CLEANSE: "cleanse data",
    Permission.PROJECTS: "upload files or work on projects",
    Permission.ALL_PROJECTS: "work on other people's projects",
    Permission.EDIT: "edit or publish knowledge bases",
    Permission.DELETE_ANY_PROJECT: "delete other people's projects",
    Permission.MANAGE_USERS: "manage users and tokens",
}

_VIEWER = frozenset({Permission.READ})
_OPERATOR = _VIEWER | {Permission.CLEANSE, Permission.PROJECTS}
_STEWARD = _OPERATOR | {Permission.ALL_PROJECTS, Permission.EDIT}
_ADMIN = _STEWARD | {Permission.DELETE_ANY_PROJECT, Permission.MANAGE_USERS}

PERMISSIONS: dict[Role, frozenset[Permission]] = {
    "viewer": _VIEWER,
    "operator": _OPERATOR,
    "steward": _STEWARD,
    "admin": _ADMIN,
}

# Who acts, as the store records it, when a request comes with one of the service's own tokens.
SERVICE_ACTOR = "the service"
