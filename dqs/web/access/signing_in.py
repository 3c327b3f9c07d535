"""Checking a password that a request brings, and giving its browser the cookies of a sign-in."""

import hmac

import anyio
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from dqs.jobs.session import Session
from dqs.jobs.users import accounts, names, passwords, sign_ins
from dqs.store.accounts.credentials import digest
from dqs.store.accounts.users import Account
from dqs.text.keys import key
from dqs.web.access.attempts import WINDOW_SECONDS, Attempt, Attempts, place_of
from dqs.web.access.cookies import Cookies


class SigningIn:
    """Signs users in. A wrong name, a wrong password and a disabled user all look the same."""

    def __init__(self, session: Session, cookies: Cookies) -> None:
        self._session = session
        self.cookies = cookies
        self._attempts = Attempts()
        # Strangers wait for their turn here, where they hold no thread that other requests need.
        self._turns = anyio.Semaphore(passwords.MOST_HASHES_AT_ONCE)

    async def check(self, request: Request, name: str, password: str) -> Account | None:
        """Return the user whose name and password these are. Too many tries are refused."""
        async with self._turns:
            return await run_in_threadpool(self._check, request, name, password)

    def start(self, request: Request, response: Response, account: Account) -> bool:
        """Sign a checked user in, and tell whether that worked."""
        secret = sign_ins.start(self._session, account)
        if secret is None:
            return False
        self.cookies.sign_in.set(request, response, secret)
        self.cookies.known_browser.set(request, response, _mark_of_known_browser(account))
        return True

    def _check(self, request: Request, name: str, password: str) -> Account | None:
        account = accounts.find(self._session, name)
        attempt = Attempt(key(names.tidied(name)), self._place(request, account))
        if not self._attempts.admit(attempt):
            raise HTTPException(
                429,
                f"There were too many wrong tries. Wait {WINDOW_SECONDS // 60} minutes.",
                {"Retry-After": str(WINDOW_SECONDS)},
            )
        password_hash = account.password_hash if account and not account.user.disabled else None
        if not passwords.matches(password, password_hash):
            return None
        self._attempts.forgive(attempt)
        return account

    def _place(self, request: Request, account: Account | None) -> str | None:
        if account and account.password_hash:
            mark = self.cookies.known_browser.read(request)
            if hmac.compare_digest(digest(mark), digest(_mark_of_known_browser(account))):
                return None
        return place_of(request.client.host if request.client else "")


def _mark_of_known_browser(account: Account) -> str:
    """Give a value that only a browser which had the user's present password can know."""
    return digest(f"known browser {account.password_hash}")
