"""What a draft's domain does with values outside its list, where no setting says so.

At first that follows from what the domain holds. Publishing or copying the domain *settles* it:
from then on only `--unknown` changes it. What is kept lies beside the content, and shows as a
setting only while the content would say otherwise. So settling changes no content hash, and an
edit that is taken back leaves no trace.
"""

from dataclasses import dataclass, replace

import sqlalchemy as sa

from dqs.knowledge.records import Kind, Settings, Unknown, default_unknown
from dqs.store import schema

_KEPT_NOTES = {
    "correct": "Other values of {} still pass if they meet its rules. To make its values a list"
    " to be in, set the domain to --unknown new.",
    "new": "{} has no list, but its values are still New. To pass those that meet its rules, set"
    " the domain to --unknown correct.",
}
_NEW_LIST_NOTE = (
    "{} now has a list, so other values will be New. If this is only an exception to its rules,"
    " set the domain to --unknown correct."
)


@dataclass(frozen=True)
class Unlisted:
    connection: sa.Connection
    domain_id: int
    name: str
    settings: Settings

    def by_content(self) -> Unknown:
        """What the domain would do if only what it holds counted."""
        has_list = self._holds(schema.values, schema.values.c.kind == Kind.LEADING.value)
        has_checks = self._holds(schema.relations) or self._holds(schema.rules)
        return default_unknown(self.settings, has_list, has_checks)

    def settings_in_effect(self) -> Settings:
        """The domain's settings, with `unknown` filled in where the content would mislead."""
        kept = self._overriding()
        return replace(self.settings, unknown=kept) if kept else self.settings

    def notes(self) -> list[str]:
        """What to tell a steward who might expect the content to decide."""
        kept = self._overriding()
        return [_KEPT_NOTES[kept].format(self.name)] if kept else []

    def settle(self) -> None:
        if not self._is_settled():
            self._store(settled=True, kept_unknown=self._kept() or self.by_content())

    def reset(self) -> None:
        """Go by what the domain holds now. A settled domain then keeps that."""
        self._store(kept_unknown=self.by_content() if self._is_settled() else None)

    def follow_values(self, before: Unknown, makes_list: bool) -> list[str]:
        """Take in an edit of the values, and return notes on it. `before` was `by_content`.

        Unless `makes_list`, a first leading value is only an exception, even before settling.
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
            return [_NEW_LIST_NOTE.format(self.name)]
        return []

    def _overriding(self) -> Unknown | None:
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

    def _holds(self, table: sa.Table, *conditions: sa.ColumnElement[bool]) -> bool:
        query = sa.select(table.c.domain_id).where(table.c.domain_id == self.domain_id, *conditions)
        return self.connection.scalar(query.limit(1)) is not None
