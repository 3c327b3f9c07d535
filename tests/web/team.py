"""A service whose store has users, who are added as the tests ask for them."""

import dqs
from tests.web.client import Client, csrf_token_of

PASSWORD = "a password for the tests"


class Team:
    """Gives clients that act as named users. `service` is anything that has the service's `url`."""

    def __init__(self, service, store=None):
        self.service = service
        self.store = store

    def add(self, name, role="steward"):
        """Add a user with PASSWORD, unless they are there already."""
        if name not in [user.name for user in dqs.user.list(store=self.store)]:
            dqs.user.add(name, role=role, password=PASSWORD, store=self.store)

    def client(self, name, role="steward"):
        """Call as a program does, with a new token of this user."""
        self.add(name, role)
        return Client.with_token(self.service, dqs.token.create(name, store=self.store).secret)

    def browser_client(self, name, role="steward"):
        """Call as the pages' script does, with a new sign-in of this user."""
        self.add(name, role)
        cookies = self.try_password(name, PASSWORD).cookies
        cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
        page = Client(self.service, cookie).get("/account").text
        return Client(self.service, cookie | {"X-CSRF-Token": csrf_token_of(page)})

    def sign_in(self, page, name, role="steward"):
        """Sign a page of a real browser in."""
        self.add(name, role)
        body = {"name": name, "password": PASSWORD}
        assert page.request.post(f"{self.service.url}/api/v1/sign-in", data=body).ok

    def try_password(self, name, password, status=200, **options):
        """Try to sign in, and hold the answer to a status."""
        body = {"name": name, "password": password}
        return Client(self.service).post("sign-in", status, json=body, **options)
