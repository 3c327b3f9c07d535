"""What a draft's domain does with values outside its list, when no setting says so.

At first that follows from the domain's content: with rules and no list, other values are correct,
and otherwise they are new. Publishing or copying the domain *settles* it. From then on it keeps
that behaviour until the setting `unknown` is changed.

The behaviour that is kept is stored beside the content, and shows as a setting only while the
content would give another. So settling changes no content hash, and an edit that is taken back
leaves no trace.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import sqlalchemy as sa

from dqs.knowledge.records import Kind, Settings, Unknown, default_unknown
from dqs.messages import Message, Option, Remedy
from dqs.store import schema
from dqs.store.drafts.summary import Summary

STATE = "unlisted"  # the name of a `State` among a delta's bookkeeping


class State(NamedTuple):
    """What a domain's content would have it do, what it does, and whether that is for good."""

    by_content: Unknown
    behaviour: Unknown
    settled: bool


@dataclass(frozen=True)
class UnlistedPolicy:
    """Reads and updates what one domain does with values outside its list."""

    connection: sa.Connection
    domain_id: int
    name: str
    settings: Settings

    def by_content(self) -> Unknown:
        """Return what the domain would do if only its content counted."""
        has_list = Summary(self.connection, self.domain_id).value_counts()[Kind.LEADING] > 0
        # Checks count only in a domain with no list, so one with a list is spared their queries.
        check_tables = () if has_list else (schema.rewrites, schema.relations, schema.rules)
        has_checks = any(map(self._has_rows, check_tables))
        return default_unknown(self.settings, has_list, has_checks)

    def settings_in_effect(self) -> Settings:
        """Return the domain's settings, with `unknown` filled in if the content would mislead."""
        kept = self._kept_against_content()
        return replace(self.settings, unknown=kept) if kept else self.settings

    def state(self) -> State:
        """Return all that an undo needs to bring the present behaviour back."""
        query = sa.select(*schema.domains.c["settled", "kept_unknown"])
        row = self.connection.execute(query.where(schema.domains.c.id == self.domain_id)).one()
        by_content = self.by_content()
        return State(by_content, row.kept_unknown or by_content, row.settled)

    def go_back_to(self, earlier: State, *, settled_too: bool = False) -> None:
        """Behave as earlier, provided that the content again says what it said then."""
        present = self.state()
        if present.by_content == earlier.by_content:
            settled = earlier.settled if settled_too else present.settled
            is_kept = settled or earlier.behaviour != earlier.by_content
            self._store(settled=settled, kept_unknown=earlier.behaviour if is_kept else None)

    def notes(self) -> list[str]:
        """Return what to tell a steward who might expect the content to decide."""
        kept = self._kept_against_content()
        if kept == "correct":
            fact = f"Other values of {self.name} still pass if they meet its rules."
            return [_note(fact, "To make its values a list to be in", unknown="new")]
        if kept == "new":
            fact = f"{self.name} has no list, but its values are still New."
            return [_note(fact, "To pass those that meet its rules", unknown="correct")]
        return []

    def settle(self) -> None:
        """Keep the present behaviour from now on, whatever becomes of the content."""
        if not self._is_settled():
            self._store(settled=True, kept_unknown=self.state().behaviour)

    def reset(self) -> None:
        """Go by the present content again. A settled domain then keeps that behaviour."""
        self._store(kept_unknown=self.by_content() if self._is_settled() else None)

    def follow_values(self, before: Unknown, makes_list: bool) -> list[str]:
        """Take in an edit of the values, and return notes on it for the steward.

        `before` is what `by_content` gave before the edit. If `makes_list` is off, a first leading
        value is only an exception to the rules, even in a domain that is not settled.
        """
        after = self.by_content()
        if after == before:
            return []
        if self._is_settled():
            return self.notes()
        if after == "correct":
            self.reset()
        elif not makes_list:
            self._store(kept_unknown=before)
        elif not self.settings.unknown:
            fact = f"{self.name} now has a list, so other values will be New."
            return [_note(fact, "If this is only an exception to its rules", unknown="correct")]
        return []

    def _kept_against_content(self) -> Unknown | None:
        """Return the kept behaviour, if it applies and the content would give another."""
        if self.settings.unknown:
            return None
        kept = self._kept()
        return kept if kept and kept != self.by_content() else None

    def _kept(self) -> Unknown | None:
        query = sa.select(schema.domains.c.kept_unknown)
        kept: Unknown | None = self.connection.scalar(
            query.where(schema.domains.c.id == self.domain_id)
        )
        return kept

    def _is_settled(self) -> bool:
        query = sa.select(schema.domains.c.settled)
        return bool(self.connection.scalar(query.where(schema.domains.c.id == self.domain_id)))

    def _store(self, **columns: object) -> None:
        update = schema.domains.update().where(schema.domains.c.id == self.domain_id)
        self.connection.execute(update.values(columns))

    def _has_rows(self, table: sa.Table) -> bool:
        query = sa.select(table.c.domain_id).where(table.c.domain_id == self.domain_id)
        return self.connection.scalar(query.limit(1)) is not None


def _note(fact: str, purpose: str, unknown: Unknown) -> Message:
    """Word a fact, followed by the setting that would change it."""
    remedy = Remedy(f"{purpose}, set the domain to ", Option("unknown", unknown), ".")
    return Message(fact, " ", remedy)
