"""Jobs on the store itself."""

from dqs.errors import NotFoundError
from dqs.jobs.access import StoreLocation
from dqs.store.connection import Store


def upgrade(*, store: StoreLocation = None) -> bool:
    """Bring the store up to this release. False where it was so already."""
    return Store.at(store).upgrade()


def check(*, store: StoreLocation = None) -> None:
    """Fail if the user named a store that is not there."""
    found = Store.at(store)
    if found.named and not found.exists():
        raise NotFoundError(f"There is no store at {found} yet.")
