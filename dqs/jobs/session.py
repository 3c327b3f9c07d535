"""The session, which every job takes: it says which store is used, and who is acting.

The store's modules are imported inside the methods. They load SQLAlchemy, which is slow, and
which a job on the built-in knowledge base may never need.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from dqs.errors import InputError
from dqs.jobs import kb_folders, kb_names
from dqs.knowledge.records import KnowledgeBase
from dqs.store import stamps
from dqs.store.bundled import REFERENCE, reference
from dqs.store.seen import Seen

if TYPE_CHECKING:
    from dqs.store.connection import Store
    from dqs.store.drafts import Draft

# A SQLite file or a database's URL. None means DQS_STORE, or else the user's data folder.
StoreLocation: TypeAlias = str | os.PathLike[str] | None


class _EndOfRehearsal(Exception):
    """Rolls back the transaction of a rehearsal."""


class Session:
    """The way from a job to the store, on behalf of one actor.

    The actor is the name that edits, versions, decisions and runs record. Unless one is given, it
    is DQS_USER or else the login name. `seen` is what the actor knows of the draft. A session holds
    no connection outside `transaction`, so it is cheap to make, and threads may share it.

    Exported folders are looked for from `kb_root`, and with None no name means a folder. The
    session's runs record `project`, the id of the project that it works on.
    """

    def __init__(
        self,
        location: StoreLocation = None,
        actor: str | None = None,
        *,
        kb_root: Path | None = Path(),
        project: str | None = None,
    ) -> None:
        self.location = location
        self.actor = actor or stamps.user()
        self.kb_root = kb_root
        self.project = project
        self.seen = Seen()
        self.has_read_a_folder = False  # if it has, no store is created just to record its runs
        self._shared_store: Store | None = None

    @classmethod
    def in_service(cls, location: StoreLocation, actor: str, project: str | None = None) -> Session:
        """Make a session for a user of the service, who must not reach this machine's folders."""
        return cls(location, actor, kb_root=None, project=project)

    @property
    def store(self) -> Store:
        """The store, for what is not inside one knowledge base, such as the record of runs."""
        from dqs.store.connection import Store

        return self._shared_store or Store.at(self.location)

    @property
    def in_transaction(self) -> bool:
        """Whether this session came from `transaction`."""
        return self._shared_store is not None

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Yield a session whose jobs are all stored together, or not at all.

            with session.transaction() as together:
                domains.create(together, "geo", "state", {})
                values.add(together, "geo", "state", "TN", "Tennessee")

        Each job sees what the earlier ones did. The new session is for one thread, and ends with
        the block.
        """
        with self.store.sharing_a_transaction() as shared_store:
            together = copy(self)
            together._shared_store = shared_store
            yield together

    def folder_named(self, kb: str) -> Path | None:
        """Return the exported folder that a name means, if it means one."""
        if self.kb_root is None:
            return None
        return kb_folders.folder_named(kb, self.kb_root, self.location)

    def load(self, kb: str | os.PathLike[str], *, bare: kb_names.Selector = None) -> KnowledgeBase:
        """Load a whole version, draft or exported folder into memory.

        A name without `@` means the newest version, unless `bare` says that it means the draft.
        """
        kb = kb_names.as_name(kb)
        if folder := self.folder_named(kb):
            self.has_read_a_folder = True
            return kb_folders.load(folder)
        name, selector = kb_names.parse(kb)
        if kb_names.is_reference(kb):
            if selector is not None:
                raise InputError(f"{REFERENCE} is built in, and has no draft or versions.")
            return reference()
        from dqs.store import versions

        if selector is None:
            selector = bare
        with self.reading(name) as draft:
            return draft.load() if selector == "draft" else versions.load(draft, selector)

    def load_or_empty(self, kb: str | None, *, bare: kb_names.Selector = None) -> KnowledgeBase:
        """Load the knowledge base, or return an empty one if none is named."""
        return self.load(kb, bare=bare) if kb else KnowledgeBase()

    @contextmanager
    def reading(self, kb: str) -> Iterator[Draft]:
        """Open a stored knowledge base to read its draft, queue, history or versions.

        What follows an `@` in the name makes no difference here.
        """
        from dqs.store import catalog

        kb_names.refuse_reference(kb)
        with catalog.opening(self.store, kb_names.parse(kb).name) as draft:
            yield draft

    @contextmanager
    def editing(self, kb: str, *, create: bool = False, exist_ok: bool = False) -> Iterator[Draft]:
        """Lock a draft for changes, which are stored together or not at all.

        Every change to a knowledge base passes through here, from creating it to publishing and
        deleting it. So this is the place for whatever must hold for all of them. Here the
        changes get their entry in the history, or are refused for clashing with one not `seen`.

        With `create`, the knowledge base is added first. Its name must then be free, unless
        `exist_ok` is set.
        """
        from dqs.store import catalog
        from dqs.store.history.recording import recording

        kb_names.refuse_uneditable(kb)
        name = kb_names.parse(kb).name
        if create:
            locking = catalog.creating(self.store, name, exist_ok=exist_ok)
        else:
            locking = catalog.opening(self.store, name, writing=True)
        with locking as draft, recording(draft, self.actor, self.seen):
            yield draft

    @contextmanager
    def rehearsing(self, kb: str) -> Iterator[Draft]:
        """Lock a draft for changes that are all dropped at the end, to see what they would do."""
        with suppress(_EndOfRehearsal), self.editing(kb) as draft:
            yield draft
            raise _EndOfRehearsal

    def check_editable(self, kb: str, domain: str) -> None:
        """Fail now if the domain cannot be edited, before a long read that holds no lock."""
        with self.editing(kb) as draft:
            draft.domain(domain)
