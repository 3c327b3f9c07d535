"""The routes that read and change a domain's settings."""

from dqs.errors import counted
from dqs.jobs.knowledge import browsing, domains
from dqs.knowledge.records import Unknown
from dqs.valuetypes.registry import TypeName
from dqs.web.access import Permission, needs
from dqs.web.api.answers import DOMAIN, Body, Done, new_router
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead

router = new_router()


class DomainSettings(Body):
    """A domain's settings. In a change, one that is left out stays, and null is its default."""

    description: str = ""
    unknown: Unknown | None = None
    leading: bool = True
    guess: bool = True
    auto_correct: float | None = None
    suggest: float | None = None
    required: bool = False
    case_sensitive: bool = False
    keep_case: bool = False
    type: TypeName = "text"
    format: str | None = None
    locale: str | None = None
    region: str | None = None
    scheme: str | None = None


@router.get(f"{DOMAIN}/settings")
@needs(Permission.READ)
def read_settings(kb: str, domain: str, library: LibraryToRead) -> DomainSettings:
    """Give a domain's settings."""
    return DomainSettings(**vars(browsing.about_domain(library, kb, domain).settings))


@router.post(f"{DOMAIN}/settings")
@needs(Permission.EDIT)
def change_settings(
    kb: str, domain: str, body: DomainSettings, library: LibraryToEdit, caller: CurrentCaller
) -> Done:
    """Change the settings that are sent, and keep the others."""
    settings = body.model_dump(exclude_unset=True)
    domains.change_settings(library.session, kb, domain, settings)
    notes = domains.unlisted_notes(library.session, kb, domain) if "type" in settings else ()
    return Done.saying(caller.wording, f"Saved {counted(len(settings), 'setting')}.", notes)
