"""Jobs on the store itself."""

from dqs.errors import NotFoundError
from dqs.jobs.session import Session


def upgrade(session: Session) -> bool:
    """Bring the store up to this release. False where it was so already."""
    return session.store.upgrade()


def check(session: Session) -> None:
    """Fail if the user named a store that is not there."""
    found = session.store
    if found.named and not found.exists():
        raise NotFoundError(f"There is no store at {found} yet.")
