"""The routes of signing in, and of managing users and their tokens."""

from dqs.web.api.accounts import signing_in, tokens, users

ROUTERS = (signing_in.router, users.router, tokens.router)
