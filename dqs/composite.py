"""Edit composite domains, which judge the values of several domains together."""

from collections.abc import Mapping, Sequence

from dqs.jobs.knowledge import combinations, composites
from dqs.jobs.knowledge.given import KEEP, Keep, given
from dqs.jobs.knowledge.importing import ImportResult, ListSource
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.records import Composite
from dqs.store.rows import Edit


def create(
    kb: str,
    name: str,
    *members: str,
    delimiter: str | None = None,
    description: str = "",
    store: StoreLocation = None,
) -> None:
    """Create a composite of existing domains. `delimiter` splits a cell that holds them all."""
    composites.create(
        Session(store), kb, name, *members, delimiter=delimiter, description=description
    )


def set(
    kb: str,
    name: str,
    *,
    delimiter: str | Keep | None = KEEP,
    description: str | Keep = KEEP,
    store: StoreLocation = None,
) -> None:
    """Change the settings that you give, and keep the others. None is the default delimiter."""
    settings = {"delimiter": delimiter, "description": description}
    composites.change_settings(Session(store), kb, name, given(settings))


def add(kb: str, name: str, *values: str, store: StoreLocation = None) -> Edit:
    """Add one known combination, given as a value for each member."""
    return combinations.add(Session(store), kb, name, *values)


def import_(
    kb: str,
    name: str,
    source: ListSource,
    *,
    map: Mapping[str, str] | None = None,
    replace: bool = False,
    store: StoreLocation = None,
) -> ImportResult:
    """Add a known combination for each row of a file, a DataFrame or a list.

    Each member is read from the column of its name, unless `map` gives it another column.
    `replace` drops the combinations that were known before.
    """
    return combinations.import_(Session(store), kb, name, source, map=map, replace=replace)


def remove(kb: str, name: str, *values: str, store: StoreLocation = None) -> Edit:
    """Remove one known combination, given as a value for each member."""
    return combinations.remove(Session(store), kb, name, values)


def list(kb: str, *, store: StoreLocation = None) -> Sequence[composites.Overview]:
    """List the composite domains of the draft, or of the version `NAME@N`."""
    return composites.list_composites(Session(store), kb)


def show(kb: str, name: str, *, store: StoreLocation = None) -> Composite:
    """Return a composite domain with its members, rules and known combinations."""
    return composites.show(Session(store), kb, name)


def rename(kb: str, name: str, new_name: str, *, store: StoreLocation = None) -> None:
    """Rename a composite domain."""
    composites.rename(Session(store), kb, name, new_name)


def delete(kb: str, name: str, *, store: StoreLocation = None) -> None:
    """Delete a composite domain from the draft. Its members stay."""
    composites.delete(Session(store), kb, name)
