"""Reading a batch of queries, as a client sends it in the parameter `queries`."""

from typing import Annotated, Any, Literal
from urllib.parse import parse_qs

from fastapi.exceptions import RequestValidationError
from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import from_json
from starlette.exceptions import HTTPException

from dqs.errors import InputError, quoted
from dqs.jobs.reconcile.candidates import DEFAULT_LIMIT, Query
from dqs.knowledge.checks import LONGEST_VALUE
from dqs.web.api.answers import Body

BATCH_SIZE = 500

_MOST_TYPES = 100
_EXAMPLE = '{"q0": {"query": "Tenn.", "type": "state"}}'


class _SentQuery(Body):
    """One query. The protocol wants a text, but clients also send a column's numbers and blanks."""

    query: str | bool | int | float | None = None
    type: str | Annotated[list[str], Field(max_length=_MOST_TYPES)] | None = None
    limit: Annotated[int, Field(ge=1)] | None = None
    # These two are accepted and not used: a cell is judged alone, and an entity has one type.
    properties: list[Any] | None = None
    type_strict: Literal["any", "should", "all"] = "should"


_BATCH = TypeAdapter(dict[str, _SentQuery])


def field_of_form(body: bytes) -> str:
    """Take the batch out of the form that is the body of a POST."""
    fields = parse_qs(body.decode(), errors="strict")
    if "queries" not in fields:
        raise InputError(f"Send a URL-encoded form with the field `queries`, such as {_EXAMPLE}.")
    return fields["queries"][0]


def read_batch(text: str) -> dict[str, Query]:
    """Read the queries of a batch, each under the key that the client gave it."""
    try:
        batch = from_json(text)
    except ValueError as error:
        raise InputError(f"`queries` is not JSON: {error}.") from None
    if not isinstance(batch, dict):
        raise InputError(f"`queries` is an object with a key for each query, such as {_EXAMPLE}.")
    if len(batch) > BATCH_SIZE:
        raise HTTPException(413, f"A batch may have {BATCH_SIZE} queries, not {len(batch):,}.")
    try:
        sent_queries = _BATCH.validate_python(batch)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    return {key: _as_query(key, sent) for key, sent in sent_queries.items()}


def _as_query(key: str, sent: _SentQuery) -> Query:
    if "query" not in sent.model_fields_set and not sent.properties:
        raise InputError(f"The query {quoted(key)} has no `query`.")
    if isinstance(sent.query, str) and len(sent.query) > LONGEST_VALUE:
        raise HTTPException(413, f"The query {quoted(key)} has over {LONGEST_VALUE:,} characters.")
    types = sent.type if isinstance(sent.type, list) else [sent.type]
    # OpenRefine sends an empty type if its field was left blank.
    domains = tuple(name for name in types if name)
    return Query(sent.query, domains, sent.limit or DEFAULT_LIMIT)
