"""The routes that create, copy, rename and delete domains."""

from dqs.errors import quoted
from dqs.jobs.knowledge import domains
from dqs.knowledge.records import Unknown
from dqs.valuetypes.registry import TypeName
from dqs.web.access import Permission, needs
from dqs.web.api.answers import DOMAIN, Body, Done, Named, Renaming, new_router
from dqs.web.dependencies import LibraryToEdit

router = new_router()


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


class Original(Body):
    """A domain, and the draft or the version that has it."""

    kb: str
    domain: str


class DomainCopy(Body):
    """A domain to copy, and the copy's name if it is to differ."""

    original: Original
    name: str | None = None


@router.post("/kbs/{kb}/domains", status_code=201)
@needs(Permission.EDIT)
def create_domain(kb: str, body: NewDomain, library: LibraryToEdit) -> Named:
    """Add a domain to the draft."""
    domains.create(library.session, kb, body.name, body.model_dump(exclude={"name"}))
    name = body.name.strip()
    return Named(message=f"Created the domain {quoted(name)}.", name=name)


@router.post("/kbs/{kb}/copy-domain", status_code=201)
@needs(Permission.EDIT)
def copy_domain(kb: str, body: DomainCopy, library: LibraryToEdit) -> Named:
    """Add a copy of a domain to the draft, with all that it holds."""
    original = body.original
    domains.copy(library.session, original.kb, original.domain, kb, name=body.name)
    name = (body.name or original.domain).strip()
    return Named(message=f"Copied {quoted(original.domain)} from {original.kb}.", name=name)


@router.post(f"{DOMAIN}/rename")
@needs(Permission.EDIT)
def rename_domain(kb: str, domain: str, body: Renaming, library: LibraryToEdit) -> Named:
    """Rename a domain of the draft."""
    domains.rename(library.session, kb, domain, body.name)
    name = body.name.strip()
    return Named(message=f"Renamed the domain {quoted(domain)} to {quoted(name)}.", name=name)


@router.post(f"{DOMAIN}/delete")
@needs(Permission.EDIT)
def delete_domain(kb: str, domain: str, library: LibraryToEdit) -> Done:
    """Delete a domain from the draft, with its candidates. Published versions keep it."""
    domains.delete(library.session, kb, domain)
    return Done(message=f"Deleted the domain {quoted(domain)} from the draft.")
