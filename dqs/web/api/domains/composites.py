"""The routes that list, create, change and delete composite domains."""

from pydantic import Field

from dqs.errors import counted, quoted
from dqs.jobs.knowledge import composites, part_lists
from dqs.web.access import Permission, needs
from dqs.web.api.answers import COMPOSITE, Answer, Body, Done, Named, Renaming, new_router
from dqs.web.dependencies import LibraryToEdit, LibraryToRead

router = new_router()


class CompositeSettings(Body):
    """In a change, a setting that is left out stays. A null `delimiter` is spaces and commas."""

    description: str = ""
    delimiter: str | None = None


class NewComposite(CompositeSettings):
    """A composite domain. Its members are domains of the draft, in their order in a cell."""

    name: str
    members: list[str] = Field(default_factory=list, max_length=100)


class CompositeEntry(Answer):
    """A composite domain, with how many rules and known combinations it has."""

    name: str
    members: list[str]
    rules: int
    combinations: int
    description: str


@router.get("/kbs/{kb}/composites")
@needs(Permission.READ)
def list_composites(kb: str, library: LibraryToRead) -> list[CompositeEntry]:
    """List the composite domains."""
    entries = part_lists.all_composites(library, kb)
    return [CompositeEntry.model_validate(entry) for entry in entries]


@router.post("/kbs/{kb}/composites", status_code=201)
@needs(Permission.EDIT)
def create_composite(kb: str, body: NewComposite, library: LibraryToEdit) -> Named:
    """Add a composite domain to the draft."""
    composites.create(
        library.session,
        kb,
        body.name,
        *body.members,
        delimiter=body.delimiter,
        description=body.description,
    )
    name = body.name.strip()
    return Named(message=f"Created the composite domain {quoted(name)}.", name=name)


@router.get(f"{COMPOSITE}/settings")
@needs(Permission.READ)
def read_composite_settings(kb: str, composite: str, library: LibraryToRead) -> CompositeSettings:
    """Give a composite domain's settings."""
    stored = part_lists.composite(library, kb, composite)
    return CompositeSettings(description=stored.description, delimiter=stored.delimiter)


@router.post(f"{COMPOSITE}/settings")
@needs(Permission.EDIT)
def change_composite_settings(
    kb: str, composite: str, body: CompositeSettings, library: LibraryToEdit
) -> Done:
    """Change the settings that are sent, and keep the others."""
    settings = body.model_dump(exclude_unset=True)
    composites.change_settings(library.session, kb, composite, settings)
    return Done(message=f"Saved {counted(len(settings), 'setting')}.")


@router.post(f"{COMPOSITE}/rename")
@needs(Permission.EDIT)
def rename_composite(kb: str, composite: str, body: Renaming, library: LibraryToEdit) -> Named:
    """Rename a composite domain."""
    composites.rename(library.session, kb, composite, body.name)
    name = body.name.strip()
    return Named(message=f"Renamed {quoted(composite)} to {quoted(name)}.", name=name)


@router.post(f"{COMPOSITE}/delete")
@needs(Permission.EDIT)
def delete_composite(kb: str, composite: str, library: LibraryToEdit) -> Done:
    """Delete a composite domain from the draft. Its members stay."""
    composites.delete(library.session, kb, composite)
    return Done(message=f"Deleted the composite domain {quoted(composite)} from the draft.")
