"""Keeping knowledge bases in memory, ready to cleanse with, in a long-running process."""

import copy
import threading
from functools import cache, cached_property

from dqs.cleansing.judges import Judges
from dqs.cleansing.plan import Plan
from dqs.jobs import kb_names
from dqs.jobs.session import Session
from dqs.knowledge.records import KnowledgeBase
from dqs.store import versions
from dqs.store.bundled import REFERENCE
from dqs.store.drafts import Draft
from dqs.store.formats import snapshot
from dqs.store.recent import RecentAnswers

_MOST_VERSIONS = 8


class LoadedVersion:
    """A version, or one state of a draft, with what has been built from it so far."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self.judges = Judges(kb)
        # By the pairs of a mapping, and whether the plan fills blanks.
        self.plans: dict[tuple[tuple[tuple[str, str], ...], bool], Plan] = {}

    @cached_property
    def content_hash(self) -> str:
        """The hash of the content. A version has one stored, and a draft's is worked out."""
        return self.kb.content_hash or snapshot.content_hash(self.kb)


class Library:
    """A cache of loaded knowledge bases, which many threads may share.

    What a name means can change, as when a version is published. So the store is asked again
    after a second, or as soon as a SQLite store's file changes. A knowledge base is loaded again
    only if the answer differs.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self._by_name: RecentAnswers[LoadedVersion] = RecentAnswers(session.store)
        self._by_stamp: dict[object, LoadedVersion] = {}
        self._loading = threading.Lock()

    def for_actor(self, actor: str) -> "Library":
        """Return a library with the same cache, whose session acts as someone else."""
        library = copy.copy(self)
        library.session = Session.in_service(self.session.location, actor)
        return library

    def at_hand(self, kb: str) -> LoadedVersion | None:
        """Return the knowledge base if that needs no reading of the store, and otherwise None."""
        return self._by_name.at_hand(kb)

    def get(self, kb: str) -> LoadedVersion:
        """Return the knowledge base, loading it if need be. A bare name is the newest version."""
        return self._by_name.get(kb, self._ask_the_store)

    def forget_names(self) -> None:
        """Forget what all names mean, after an edit. That covers look-ups still under way."""
        self._by_name.forget()

    def _ask_the_store(self, kb: str) -> LoadedVersion:
        if kb_names.is_reference(kb):
            self.session.load(kb)  # this refuses `reference@1` and the like
            return _reference()
        name, selector = kb_names.parse(kb)
        with self.session.reading(name) as draft:
            stamp = versions.stamp(draft, selector)
            return self._by_stamp.get(stamp) or self._load(draft, selector, stamp)

    def _load(self, draft: Draft, selector: kb_names.Selector, stamp: object) -> LoadedVersion:
        """Load a version or a draft, and keep it in place of the oldest that is kept."""
        with self._loading:  # many who ask at once share one load
            if loaded := self._by_stamp.get(stamp):
                return loaded
            loaded = LoadedVersion(
                draft.load() if selector == "draft" else versions.load(draft, selector)
            )
            # An earlier state of the same draft will not be asked for again.
            for other_stamp, other in list(self._by_stamp.items()):
                if other.kb.label == loaded.kb.label:
                    del self._by_stamp[other_stamp]
            self._by_stamp[stamp] = loaded
            if len(self._by_stamp) > _MOST_VERSIONS:
                oldest = next(iter(self._by_stamp))
                del self._by_stamp[oldest]
        return loaded


@cache
def _reference() -> LoadedVersion:
    """Load the built-in knowledge base once for all libraries."""
    return LoadedVersion(Session().load(REFERENCE))
