"""Reading and editing the match policies of a draft. A policy is small, and is stored whole."""

import json
from dataclasses import dataclass

import sqlalchemy as sa

from dqs.errors import ConflictError, not_found, quoted
from dqs.knowledge.parts.part import snapshot_of
from dqs.knowledge.parts.table import POLICIES
from dqs.knowledge.policies import mapped_domains, with_domain_renamed
from dqs.knowledge.records import Policy
from dqs.store.drafts.journal import journal_of
from dqs.store.schema import key_hash, policies


@dataclass(frozen=True)
class PolicyRows:
    """The rows that hold one draft's policies."""

    connection: sa.Connection
    kb_id: int
    kb_name: str

    def load_all(self) -> tuple[Policy, ...]:
        """Load the policies, in the order of their names."""
        query = sa.select(*policies.c["name", "parts"]).where(policies.c.kb_id == self.kb_id)
        rows = sorted(self.connection.execute(query), key=lambda row: row.name)
        return tuple(_policy(row.name, row.parts) for row in rows)

    def load(self, name: str) -> Policy:
        """Load the policy of that name, or fail with the names that there are."""
        if policy := self._find(name):
            return policy
        names = [policy.name for policy in self.load_all()]
        raise not_found("policy", name, names, self.kb_name)

    def add(self, policy: Policy) -> None:
        """Store a new policy, unless its name is taken."""
        if taken := self._find(policy.name):
            raise ConflictError(f"{self.kb_name} already has a policy {quoted(taken.name)}.")
        journal_of(self.connection).changes.replaced(POLICIES.field, None, policy)
        parts = json.dumps(snapshot_of(policy, POLICIES.parts), ensure_ascii=False)
        self.connection.execute(
            policies.insert().values(
                kb_id=self.kb_id, name_hash=key_hash(policy.name), name=policy.name, parts=parts
            )
        )

    def update(self, name: str, policy: Policy) -> None:
        """Replace the policy of that name."""
        old_name = self.load(name).name
        self.delete(name)
        journal_of(self.connection).changes.of(POLICIES.field, old_name, policy.name)
        self.add(policy)

    def delete(self, name: str) -> None:
        """Delete the policy of that name."""
        stored = self.load(name)
        journal_of(self.connection).changes.replaced(POLICIES.field, stored, None)
        named = policies.c.kb_id == self.kb_id, policies.c.name_hash == key_hash(stored.name)
        self.connection.execute(policies.delete().where(*named))

    def clear(self) -> None:
        """Delete all the policies."""
        for policy in self.load_all():
            self.delete(policy.name)

    def rename_domain(self, old: str, new: str) -> None:
        """Follow a domain or a composite domain to its new name."""
        if old == new:
            return
        for policy in self._mapping_to(old):
            self.update(policy.name, with_domain_renamed(policy, old, new))

    def refuse_mapped(self, domain: str) -> None:
        """Fail if a policy maps a column to a domain or a composite domain, which is to go."""
        if users := self._mapping_to(domain):
            raise ConflictError(
                f"The policy {users[0].name} maps a column to {domain}.",
                remedy="Change or delete that policy first.",
            )

    def _find(self, name: str) -> Policy | None:
        named = (policy for policy in self.load_all() if key_hash(policy.name) == key_hash(name))
        return next(named, None)

    def _mapping_to(self, domain: str) -> list[Policy]:
        return [policy for policy in self.load_all() if domain in mapped_domains(policy)]


def _policy(name: str, stored_parts: str) -> Policy:
    parts = {part.field: part for part in POLICIES.parts}
    stored = json.loads(stored_parts)
    return Policy(name, **{field: parts[field].from_snapshot(stored[field]) for field in stored})
