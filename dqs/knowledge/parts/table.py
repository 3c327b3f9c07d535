"""The list of all parts of a knowledge base. The snapshot, the folder and the diff follow it.

To add a part:

1. Give its record in `records.py` a field whose default is empty.
2. Describe the field as a `Part`, and enter that below. Something that has a name and parts of its
   own, as a domain has, is entered as a `Collection`.
3. Give it a table in `store/schema/`, and a migration that creates the table.
4. Load, store and delete its rows with those of its owner, in `store/drafts/`. For a domain that is
   `DomainRow.outline`, `set_checks` and `delete`. For the base it is `Draft.load` and `replace`.
   What writes the rows reports the old and the new content to the journal, as its neighbours do.
5. Give it an example in `tests/knowledge/examples.py`. The tests then try each of these steps.

It can then be published, compared, exported, imported and undone. Commands that edit it need a job
in `jobs/knowledge/` and a file in each face. Those of rewrites are a short example.

Parts are read from a folder, and shown in a diff, in the order in which they stand here. So a part
stands after those that its checks depend on.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from dqs.knowledge.parts import of_base, of_composite, of_domain, of_policy
from dqs.knowledge.parts.part import Part
from dqs.knowledge.records import Composite, Domain, Policy
from dqs.text.keys import key


@dataclass(frozen=True)
class Collection:
    """Describes a field of a knowledge base that holds named records, such as its domains."""

    field: str
    """The field of `KnowledgeBase`, which is also the key in the snapshot and in the folder."""
    blank: Any
    """A record with no name and no content, to be filled in or to be compared with."""
    parts: Sequence[Part]
    """The description of each field of a record, except its name."""
    noun: str
    """What a message calls a record. Records with the same noun cannot share a name."""
    heading: str
    """What a diff calls a record that was added or removed."""
    summary: Callable[[Any], str]
    """What a diff shows beside the name of such a record."""
    identity: Callable[[str], str]
    """Turns a name into the text by which a diff pairs an old record with a new one."""


BASE_PARTS = (
    of_base.Description(field="description", heading="setting"),
    of_base.Exclusions(field="exclusions", heading="exclusion"),
)

DOMAINS = Collection(
    field="domains",
    blank=Domain(name=""),
    parts=(
        of_domain.DomainSettings(field="settings", heading="setting"),
        of_domain.Values(field="values", heading="value", has_file=True),
        of_domain.Rewrites(field="rewrites", heading="rewrite"),
        of_domain.TermRelations(field="relations", heading="relation"),
        of_domain.Rules(field="rules", heading="rule"),
        of_domain.Rejections(field="rejections", heading="guess"),
    ),
    noun="domain",
    heading="domain",
    summary=lambda domain: "domain",
    identity=key,
)

COMPOSITES = Collection(
    field="composites",
    blank=Composite(name="", members=()),
    parts=(
        of_composite.Members(field="members", heading="composite"),
        of_composite.Delimiter(field="delimiter", heading="setting"),
        of_composite.Description(field="description", heading="setting"),
        of_composite.CrossRules(field="rules", heading="rule"),
        of_composite.Combinations(field="combinations", heading="combination", has_file=True),
    ),
    noun="domain",
    heading="composite",
    summary=lambda composite: ", ".join(composite.members),
    identity=str,
)

POLICIES = Collection(
    field="policies",
    blank=Policy(name=""),
    parts=(
        of_policy.Text(field="description", heading="setting"),
        of_policy.Text(field="key", heading="setting"),
        of_policy.Texts(field="on", heading="on"),
        of_policy.Texts(field="must", heading="must"),
        of_policy.DomainMap(field="map", heading="map"),
        of_policy.Text(field="with_key", heading="setting"),
        of_policy.OtherNames(field="with_column", heading="with-column"),
        of_policy.OneToOne(field="one_to_one", heading="setting"),
        of_policy.Texts(field="survive", heading="survive"),
        of_policy.FittedWeights(field="weights", heading="weights", has_file=True),
    ),
    noun="policy",
    heading="policy",
    summary=lambda policy: "policy",
    identity=key,
)

COLLECTIONS = (DOMAINS, COMPOSITES, POLICIES)
