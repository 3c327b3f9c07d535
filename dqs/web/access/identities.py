"""Recognising a caller by a token or a cookie, quickly enough for a single record."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool

from dqs.jobs.session import Session
from dqs.jobs.users import accounts, sign_ins
from dqs.jobs.users.roles import PERMISSIONS
from dqs.store.accounts.credentials import digest, new_secret
from dqs.store.accounts.users import Account
from dqs.store.recent import RecentAnswers
from dqs.web.access.callers import Caller

_MOST_SIGN_INS_BY_LINK = 1000


class ServiceToken(NamedTuple):
    """One of the service's own tokens, which are nobody's in particular.

    One that the environment gives always works. One that was made at the start works only while
    the store has no users.
    """

    caller: Caller
    is_given: bool


class Identities:
    """Knows who holds each secret. If the store cannot be asked, it raises and admits nobody."""

    def __init__(self, session: Session, service_tokens: Mapping[str, ServiceToken]) -> None:
        self._session = session
        self._service_tokens = service_tokens  # by their hashes
        self._signed_in_by_link: dict[str, Caller] = {}
        self._has_seen_users = False
        self._has_users: RecentAnswers[bool] = RecentAnswers(session.store)
        self._programs: RecentAnswers[Caller | None] = RecentAnswers(session.store)
        self._browsers: RecentAnswers[Caller | None] = RecentAnswers(session.store)

    async def has_users(self) -> bool:
        """Tell whether the store has users. Once it had, not even losing the store undoes that."""
        if not self._has_seen_users and self._has_users.at_hand("") is None:
            await run_in_threadpool(self._has_users.get, "", self._look_for_users)
        return self._has_seen_users

    async def of_token(self, token: str) -> Caller | None:
        """Recognise a program."""
        token_hash = digest(token)
        if own := self._service_tokens.get(token_hash):
            return own.caller if own.is_given or not await self.has_users() else None
        if caller := self._programs.at_hand(token_hash):
            return caller
        return await run_in_threadpool(self._programs.get, token_hash, self._look_for_program)

    async def of_cookie(self, cookie: str) -> Caller | None:
        """Recognise a browser."""
        cookie_hash = digest(cookie)
        if caller := self._signed_in_by_link.get(cookie_hash):
            return None if await self.has_users() else caller
        if caller := self._browsers.at_hand(cookie_hash):
            return caller
        return await run_in_threadpool(self._browsers.get, cookie_hash, self._look_for_browser)

    async def sign_in_by_link(self, token: str) -> str | None:
        """Return a browser's cookie for one of the service's tokens, while there are no users."""
        own = self._service_tokens.get(digest(token))
        if own is None or await self.has_users():
            return None
        cookie = new_secret()
        browsers = self._signed_in_by_link
        browsers[digest(cookie)] = replace(own.caller, csrf_token=digest(f"csrf {cookie}"))
        if len(browsers) > _MOST_SIGN_INS_BY_LINK:
            oldest = next(iter(browsers))
            del browsers[oldest]
        return cookie

    def sign_out(self, cookie: str) -> None:
        """End a browser's sign-in, of either kind."""
        if self._signed_in_by_link.pop(digest(cookie), None) is None:
            sign_ins.end(self._session, digest(cookie))
            self.forget()

    def forget(self) -> None:
        """Forget what the store said of users, so that a change holds from the next request on."""
        self._programs.forget()
        self._browsers.forget()

    def _look_for_users(self, _: str) -> bool:
        if accounts.any_exist(self._session):
            self._has_seen_users = True
        return self._has_seen_users

    def _look_for_program(self, token_hash: str) -> Caller | None:
        account = sign_ins.holder_of_token(self._session, token_hash)
        return _as_caller(account) if account else None

    def _look_for_browser(self, cookie_hash: str) -> Caller | None:
        account = sign_ins.holder_of_sign_in(self._session, cookie_hash)
        if account is None:
            return None
        # This outlasts a sign-in, so a page with unsaved work can go on after its user signs in
        # again. Nobody can work it out, as the password's hash has a random salt.
        return replace(_as_caller(account), csrf_token=digest(f"csrf {account.password_hash}"))


def _as_caller(account: Account) -> Caller:
    user = account.user
    return Caller(user.name, PERMISSIONS[user.role], user.role)
