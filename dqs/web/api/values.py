"""The routes that create domains, and list and edit their values."""

from typing import Annotated, Literal

from fastapi import Response
from pydantic import Field

from dqs.errors import InputError, counted
from dqs.jobs.knowledge import browsing, domains
from dqs.jobs.knowledge import values as value_jobs
from dqs.knowledge.records import Unknown
from dqs.valuetypes.registry import TypeName
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Body, Limit, Offset, answer, new_router
from dqs.web.dependencies import LibraryToEdit, LibraryToRead

router = new_router()

# The other actions take any number of values.
_VALUES_TAKEN = {"lead": 1, "correct": 2}


class NewDomain(Body):
    """A domain to create. `unknown` is the verdict on values outside its list.

    `format`, `locale`, `region` and `scheme` are the options of its type.
    """

    name: str
    description: str = ""
    type: TypeName = "text"
    unknown: Unknown | None = None
    format: str | None = None
    locale: str | None = None
    region: str | None = None
    scheme: str | None = None


class ValueEdit(Body):
    """An edit of a domain's values.

    `add` takes a leading value and its synonyms, and `merge` a value and those whose groups join
    its group. `correct` takes an error and its correction, and `lead` the one value that is to
    lead. `invalid`, `placeholder` and `remove` apply to each value.
    """

    action: Literal["add", "merge", "lead", "correct", "invalid", "placeholder", "remove"]
    values: Annotated[list[str], Field(min_length=1, max_length=1000)]


@router.post("/kbs/{kb}/domains", status_code=201)
@needs(Permission.EDIT)
def create_domain(kb: str, body: NewDomain, library: LibraryToEdit) -> Response:
    """Add a domain to the draft."""
    domains.create(library.session, kb, body.name, body.model_dump(exclude={"name"}))
    return answer({"name": body.name.strip()}, 201)


@router.get("/kbs/{kb}/domains/{domain:path}/values")
@needs(Permission.READ)
def list_values(
    kb: str,
    domain: str,
    library: LibraryToRead,
    search: str = "",
    offset: Offset = 0,
    limit: Limit = 50,
) -> Response:
    """List the groups of values that hold the search text, in the draft or the version named."""
    return answer(browsing.values(library, kb, domain, search, offset, limit))


@router.post("/kbs/{kb}/domains/{domain:path}/values")
@needs(Permission.EDIT)
def edit_values(kb: str, domain: str, body: ValueEdit, library: LibraryToEdit) -> Response:
    """Edit the values of a domain in the draft."""
    expected = _VALUES_TAKEN.get(body.action)
    if expected is not None and len(body.values) != expected:
        raise InputError(f"{body.action} takes exactly {counted(expected, 'value')}.")
    job = getattr(value_jobs, body.action)
    return answer(job(library.session, kb, domain, *body.values))
