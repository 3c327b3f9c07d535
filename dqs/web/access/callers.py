"""Who sent a request, and what they may do."""

from dataclasses import dataclass

from starlette.requests import Request

from dqs.jobs.users.roles import PERMISSIONS, SERVICE_ACTOR, Permission
from dqs.messages import Wording
from dqs.store.accounts.users import Role
from dqs.web.wording import API, PAGES


@dataclass(frozen=True)
class Caller:
    """A user, or else the holder of one of the service's own tokens, who has no role.

    Only a signed-in browser has a CSRF token, which its edits must carry.
    """

    name: str
    permissions: frozenset[Permission]
    role: Role | None = None
    csrf_token: str = ""

    def may(self, permission: Permission | str) -> bool:
        """Tell whether the caller has a permission. A template gives it by its value."""
        return Permission(permission) in self.permissions

    @property
    def is_browser(self) -> bool:
        """Whether the request came with the cookie of a sign-in, rather than with a token."""
        return bool(self.csrf_token)

    @property
    def wording(self) -> Wording:
        """How the API speaks to this caller. The pages call it too, and show what it says."""
        return PAGES if self.is_browser else API


STRANGER = Caller("", frozenset())
SERVICE_READER = Caller(SERVICE_ACTOR, frozenset({Permission.READ, Permission.CLEANSE}))
SERVICE_EDITOR = Caller(SERVICE_ACTOR, PERMISSIONS["admin"] - {Permission.MANAGE_USERS})


def caller_of(request: Request) -> Caller:
    """Tell who sent a request. On a public route it is a stranger, who may do nothing."""
    caller: Caller = request.scope.get("state", {}).get("caller", STRANGER)
    return caller
