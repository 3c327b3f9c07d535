"""Compiled knowledge bases that a long-running process keeps in memory."""

import threading
import time
from contextlib import suppress
from functools import cached_property, lru_cache

from dqs.cleansing.plan import Compiled, Plan
from dqs.jobs import kb_names
from dqs.jobs.session import Session
from dqs.knowledge.records import KnowledgeBase
from dqs.store import versions
from dqs.store.drafts import Draft
from dqs.store.formats import snapshot

_MOST_VERSIONS = 8
_MOST_NAMES = 256
_TRUSTED_SECONDS = 1.0


class Loaded:
    """One version or one state of a draft."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb, self.compiled = kb, Compiled(kb)
        self.plans: dict[tuple[tuple[str, str], ...], Plan] = {}

    @cached_property
    def content_hash(self) -> str:
        return self.kb.content_hash or snapshot.content_hash(self.kb)


class Library:
    """What a name means is asked again after a second, or once a SQLite store's file changes."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._file = session.store.file
        self._names: dict[str, tuple[float, int | None, Loaded]] = {}
        self._loaded: dict[object, Loaded] = {}
        self._loading = threading.Lock()

    def at_hand(self, spec: str) -> Loaded | None:
        """Without reading the store."""
        asked, changed, loaded = self._names.get(spec, (0, None, None))
        fresh = time.monotonic() - asked < _TRUSTED_SECONDS and changed == self._changed()
        return loaded if fresh else None

    def get(self, spec: str) -> Loaded:
        if found := self.at_hand(spec):
            return found
        names, asked, changed = self._names, time.monotonic(), self._changed()
        name, selector = kb_names.parse(spec)
        if kb_names.is_reference(spec):
            self.session.load(spec)
            loaded = _reference()
        else:
            with self.session.reading(name) as draft:
                stamp = versions.stamp(draft, selector)
                loaded = self._loaded.get(stamp) or self._load(draft, selector, stamp)
        if len(names) >= _MOST_NAMES:
            names.clear()
        names[spec] = asked, changed, loaded
        return loaded

    def forget_names(self) -> None:
        """After an edit or a publish. A look-up that began before it is forgotten too."""
        self._names = {}

    def _load(self, draft: Draft, selector: kb_names.Selector, stamp: object) -> Loaded:
        with self._loading:  # many who ask at once share one load
            if found := self._loaded.get(stamp):
                return found
            loaded = Loaded(draft.load() if selector == "draft" else versions.load(draft, selector))
            # An earlier state of the same draft will not be asked for again.
            kept = [
                (s, each) for s, each in self._loaded.items() if each.kb.label != loaded.kb.label
            ]
            self._loaded = dict([*kept, (stamp, loaded)][-_MOST_VERSIONS:])
        return loaded

    def _changed(self) -> int | None:
        with suppress(OSError):
            return self._file.stat().st_mtime_ns if self._file else None
        return None


@lru_cache(1)
def _reference() -> Loaded:
    return Loaded(Session().load("reference"))
