"""The parts of a match policy."""

import json
from hashlib import sha256
from typing import Any

from dqs.errors import InputError, counted
from dqs.knowledge import policies
from dqs.knowledge.checks import check_text
from dqs.knowledge.parts import weights_file
from dqs.knowledge.parts.part import Lines, Part
from dqs.knowledge.parts.sections import MANIFEST, SectionReader, SectionWriter
from dqs.knowledge.records import NamePairs, Policy, Weights
from dqs.messages import Message

_CHECKSUM_LENGTH = 8
_MENDING = f"Restore the file, or take `weights` out of {MANIFEST} and fit them again."


class Text(Part):
    """A text that may be empty: the description, or the name of a key's column."""

    def write(self, policy: Policy, section: SectionWriter) -> None:
        section.put(self.field, getattr(policy, self.field))

    def read(self, policy: Policy, section: SectionReader) -> str:
        return check_text(section.take(self.field, ""), self.field)

    def lines(self, policy: Policy) -> Lines:
        text = getattr(policy, self.field)
        return {_shown(self.field): text} if text else {}


class OneToOne(Part):
    """Whether a record of the other table may be the partner of only one record."""

    def write(self, policy: Policy, section: SectionWriter) -> None:
        section.put(self.field, policy.one_to_one)

    def read(self, policy: Policy, section: SectionReader) -> bool:
        return bool(section.take(self.field, False))

    def lines(self, policy: Policy) -> Lines:
        return {_shown(self.field): "yes" if policy.one_to_one else "no"}


class Texts(Part):
    """The values of an option that may be repeated, such as the columns to compare, in order."""

    def from_snapshot(self, stored: list[str]) -> tuple[str, ...]:
        return tuple(stored)

    def write(self, policy: Policy, section: SectionWriter) -> None:
        section.put(self.field, getattr(policy, self.field))

    def read(self, policy: Policy, section: SectionReader) -> tuple[str, ...]:
        return policies.check_texts(section.take(self.field, []), f"value of `{self.field}`")

    def lines(self, policy: Policy) -> Lines:
        return dict.fromkeys(getattr(policy, self.field), "yes")

    def shown(self, blank: Policy, name: str, texts: list[str]) -> str:
        return ", ".join(texts)


class OtherNames(Part):
    """The name that each of some columns has in the other table."""

    target = "name"  # what an export calls the second half of a pair

    def from_snapshot(self, stored: list[list[str]]) -> NamePairs:
        return tuple((column, name) for column, name in stored)

    def write(self, policy: Policy, section: SectionWriter) -> None:
        for column, name in getattr(policy, self.field):
            section.add_table(self.field, **{"column": column, self.target: name})

    def read(self, policy: Policy, section: SectionReader) -> NamePairs:
        names = {}
        for table in section.subsections(self.field):
            column = table.take("column", "")
            if column in names:
                raise InputError(f"`{self.field}` has the column {column!r} twice.")
            names[column] = table.take(self.target, "")
        return policies.name_pairs(names, self.target)

    def lines(self, policy: Policy) -> Lines:
        return dict(getattr(policy, self.field))


class DomainMap(OtherNames):
    """The domain with which each of some columns is cleansed before it is compared."""

    target = "domain"

    def read(self, policy: Policy, section: SectionReader) -> NamePairs:
        domain_names = [*section.folder.domain_settings, *section.folder.composite_names]
        return policies.with_known_domains(super().read(policy, section), domain_names, kb="")


class FittedWeights(Part):
    """The weights that were fitted on a table. A diff shows only each column's share of them."""

    def to_snapshot(self, weights: Weights | None) -> dict[str, Any] | None:
        if weights is None:
            return None
        return weights._asdict() | {
            "shares": dict(weights.shares),
            "model": json.loads(weights.model),
        }

    def from_snapshot(self, stored: dict[str, Any]) -> Weights:
        return Weights.of(**stored)

    def write(self, policy: Policy, section: SectionWriter) -> None:
        if stored := self.to_snapshot(policy.weights):
            rows = weights_file.as_rows(stored | {"checksum": _checksum(stored)})
            section.add_rows(self.field, weights_file.HEADER, list(rows))

    def read(self, policy: Policy, section: SectionReader) -> Weights | None:
        file_name, rows = section.file(self.field, header=weights_file.HEADER)
        if not file_name:
            return None
        try:
            stored = weights_file.from_rows(rows.values())
        except InputError as error:
            raise InputError(Message(f"{file_name}: ", error.message), remedy=_MENDING) from None
        checksum = stored.pop("checksum", None) if isinstance(stored, dict) else None
        if checksum != _checksum(stored) or not _are_weights(stored):
            raise InputError(
                f"The weights in {file_name} were edited or damaged after they were exported.",
                remedy=_MENDING,
            )
        return self.from_snapshot(stored)

    def lines(self, policy: Policy) -> Lines:
        if policy.weights is None:
            return {}
        digest = _checksum(self.to_snapshot(policy.weights))
        shares = {f"of {column}": f"{share:.0%}" for column, share in policy.weights.shares}
        return {"fitted": f"on {counted(policy.weights.records, 'record')} ({digest})", **shares}

    def shown(self, blank: Policy, name: str, stored: dict[str, Any]) -> str:
        weights = self.from_snapshot(stored)
        heaviest_first = sorted(weights.shares, key=lambda pair: -pair[1])
        shares = ", ".join(f"{column} {share:.0%}" for column, share in heaviest_first)
        return f"fitted on {counted(weights.records, 'record')}: {shares}"


def _checksum(stored: object) -> str:
    """Sum up weights, whose numbers are right only together. Exports hold it, so it is fixed."""
    return sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()[:_CHECKSUM_LENGTH]


def _are_weights(stored: Any) -> bool:
    expected_types = {"records": int, "is_linked": bool, "shares": dict, "model": dict}
    if {name: type(value) for name, value in stored.items()} != expected_types:
        return False
    return all(
        type(share) in (int, float) and 0 <= share <= 1 for share in stored["shares"].values()
    )


def _shown(field: str) -> str:
    return field.replace("_", "-")
