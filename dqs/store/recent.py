"""Remembering for a moment what the store answered, so that a busy service need not ask again."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from dqs.store.connection import Store

_TRUSTED_SECONDS = 1.0
_MOST_ANSWERS = 256

_Answer = TypeVar("_Answer")


class _Stamp(NamedTuple):
    """When the store was asked, and when its file had last been written then."""

    asked_at: float
    file_changed_at: int | None


class RecentAnswers(Generic[_Answer]):
    """A cache that many threads may share.

    Another process may change the store. So an answer is trusted for a second, and only while a
    SQLite store's file stays as it was.
    """

    def __init__(self, store: Store) -> None:
        self._store_file = store.file
        self._answers: dict[str, tuple[_Answer, _Stamp]] = {}
        self._turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def at_hand(self, question: str) -> _Answer | None:
        """Return the answer if it is still trusted, and otherwise None."""
        remembered = self._answers.get(question)
        if remembered is None:
            return None
        answer, stamp = remembered
        if time.monotonic() - stamp.asked_at >= _TRUSTED_SECONDS:
            return None
        return answer if stamp.file_changed_at == self._file_changed_at() else None

    def get(self, question: str, ask_the_store: Callable[[str], _Answer]) -> _Answer:
        """Return the answer, asking the store if need be. None is never remembered."""
        # Many who ask the same at once share one reading of the store.
        with self._turns.setdefault(question, threading.Lock()):
            answer = self.at_hand(question)
            if answer is not None:
                return answer
            # These are taken before the store is read, so that an edit meanwhile voids the answer.
            answers = self._answers
            stamp = _Stamp(time.monotonic(), self._file_changed_at())
            answer = ask_the_store(question)
            if answer is not None:
                if len(answers) >= _MOST_ANSWERS:
                    answers.clear()
                answers[question] = answer, stamp
            return answer

    def forget(self) -> None:
        """Forget all answers, after an edit. That covers those that are still being sought."""
        self._answers = {}

    def _file_changed_at(self) -> int | None:
        """Return when a SQLite store was last written. Any other store gives None."""
        if self._store_file:
            with suppress(OSError):
                return self._store_file.stat().st_mtime_ns
        return None
