"""Jobs on the store itself, which holds the knowledge bases."""

from dqs.errors import NotFoundError
from dqs.jobs.session import Session


def upgrade(session: Session) -> bool:
    """Create the store or bring it up to this release, and return whether that changed it."""
    return session.store.upgrade()


def check(session: Session) -> None:
    """Raise an error if the user named a store that is not there."""
    store = session.store
    if store.named and not store.exists():
        raise NotFoundError(f"There is no store at {store} yet.")
