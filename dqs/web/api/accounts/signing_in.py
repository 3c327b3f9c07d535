"""The routes by which callers sign in and out, see who they are, and change their password."""

from typing import Annotated

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from dqs.errors import InputError
from dqs.jobs.users import accounts
from dqs.store.accounts.users import Role
from dqs.web.access import Permission, needs, public
from dqs.web.access.dependencies import KnownIdentities, SessionToChangeUsers, SignIns
from dqs.web.api.answers import Answer, Body, Done, new_router
from dqs.web.dependencies import CurrentCaller

router = new_router()


class NameAndPassword(Body):
    """What a user signs in with."""

    name: Annotated[str, Field(max_length=256)]
    password: str


class PasswordChange(Body):
    """The caller's present password, and the one that is to replace it."""

    current_password: str
    new_password: str


class Me(Answer):
    """Who is calling. The service's own tokens have permissions, but no role."""

    name: str
    role: Role | None
    permissions: list[Permission]


@router.post("/sign-in", openapi_extra={"security": []})
@public
async def sign_in(
    request: Request, response: Response, body: NameAndPassword, sign_ins: SignIns
) -> Done:
    """Sign a browser in, with a cookie. A program sends a token instead."""
    account = await sign_ins.check(request, body.name, body.password)
    if account is not None:
        is_signed_in = await run_in_threadpool(sign_ins.start, request, response, account)
        if is_signed_in:
            return Done(message=f"Signed in as {account.user.name}.")
    raise HTTPException(401, "The name or the password is wrong.")


@router.post("/sign-out")
@needs(Permission.READ)
def sign_out(
    request: Request, response: Response, sign_ins: SignIns, identities: KnownIdentities
) -> Done:
    """End this browser's sign-in."""
    if cookie := sign_ins.cookies.sign_in.read(request):
        identities.sign_out(cookie)
        sign_ins.cookies.sign_in.delete(request, response)
    return Done(message="Signed out.")


@router.get("/me")
@needs(Permission.READ)
def read_me(caller: CurrentCaller) -> Me:
    """Tell who is calling, and what they may do."""
    permissions = [permission for permission in Permission if caller.may(permission)]
    return Me(name=caller.name, role=caller.role, permissions=permissions)


@router.post("/me/password")
@needs(Permission.READ)
async def change_own_password(
    request: Request,
    response: Response,
    body: PasswordChange,
    caller: CurrentCaller,
    session: SessionToChangeUsers,
    sign_ins: SignIns,
) -> Done:
    """Change the caller's password. All their sign-ins end, and this browser gets a new one."""
    if caller.role is None:
        raise InputError("Only a user has a password.")
    if await sign_ins.check(request, caller.name, body.current_password) is None:
        raise InputError("The current password is wrong.")

    def change_and_sign_in() -> None:
        accounts.set_password(session, caller.name, body.new_password)
        if caller.is_browser and (account := accounts.find(session, caller.name)):
            sign_ins.start(request, response, account)

    await run_in_threadpool(change_and_sign_in)
    return Done(message="Your password is changed, and you are signed out everywhere else.")
