"""Finding the token that a request brings."""

from starlette.requests import Request

TOKEN_PARAMETER = "token"


def token_in_header(request: Request) -> str:
    """Give the token of `Authorization: Bearer TOKEN`, which is empty if there is none."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def token_in_address(request: Request) -> str:
    """Give the token of `?token=TOKEN`, which is empty if there is none."""
    # A token in Base64 is pasted with its plus signs, which an address reads as spaces.
    return request.query_params.get(TOKEN_PARAMETER, "").replace(" ", "+")
