"""The routes by which an admin adds and changes users."""

from datetime import datetime

from dqs.jobs.users import accounts
from dqs.store.accounts.users import Role
from dqs.web.access import Permission, needs
from dqs.web.access.dependencies import SessionToChangeUsers
from dqs.web.api.answers import Answer, Body, Done, new_router
from dqs.web.dependencies import LibraryToRead

router = new_router()


class NewUser(Body):
    """A user to add. One with no password cannot sign in, and is for a program with a token."""

    name: str
    role: Role
    password: str | None = None


class NewRole(Body):
    """The role that a user is to have."""

    role: Role


class NewPassword(Body):
    """The password that a user is to have."""

    password: str


class ListedUser(Answer):
    """A person or a program that may use the service, unless it is disabled."""

    name: str
    role: Role
    has_password: bool
    disabled: bool
    added_by: str
    added_at: datetime


@router.get("/users")
@needs(Permission.MANAGE_USERS)
def list_users(library: LibraryToRead) -> list[ListedUser]:
    """List the users, disabled ones too."""
    return [ListedUser.model_validate(user) for user in accounts.list_users(library.session)]


@router.post("/users", status_code=201)
@needs(Permission.MANAGE_USERS)
def add_user(body: NewUser, session: SessionToChangeUsers) -> Done:
    """Add a user."""
    user = accounts.add(session, body.name, body.role, body.password)
    warnings = []
    if not user.has_password:
        warnings.append(f"{user.name} has no password, and so can only be used with a token.")
    return Done(message=f"Added the {user.role} {user.name}.", warnings=warnings)


@router.post("/users/{name}/role")
@needs(Permission.MANAGE_USERS)
def set_role(name: str, body: NewRole, session: SessionToChangeUsers) -> Done:
    """Give a user another role. The last admin keeps theirs."""
    user = accounts.set_role(session, name, body.role, keep_an_admin=True)
    return Done(message=f"{user.name} now has the role {user.role}.")


@router.post("/users/{name}/password")
@needs(Permission.MANAGE_USERS)
def set_password(name: str, body: NewPassword, session: SessionToChangeUsers) -> Done:
    """Give a user a new password, and sign them out everywhere."""
    user = accounts.set_password(session, name, body.password)
    return Done(message=f"{user.name} has a new password, and is signed out everywhere.")


@router.post("/users/{name}/disable")
@needs(Permission.MANAGE_USERS)
def disable_user(name: str, session: SessionToChangeUsers) -> Done:
    """End a user's sign-ins, revoke their tokens, and refuse their password. Not the last admin."""
    user = accounts.disable(session, name, keep_an_admin=True)
    return Done(message=f"{user.name} is disabled and signed out, and their tokens are revoked.")


@router.post("/users/{name}/enable")
@needs(Permission.MANAGE_USERS)
def enable_user(name: str, session: SessionToChangeUsers) -> Done:
    """Let a disabled user sign in again. Their old tokens stay revoked."""
    return Done(message=f"{accounts.enable(session, name).name} is enabled.")
