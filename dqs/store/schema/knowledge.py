"""The tables of knowledge bases: each part of a draft, and the published versions."""

import sqlalchemy as sa

from dqs.store.schema.columns import BYTES, HASH, LONG_TEXT, TEXT, indexable_bytes, metadata

SORT_KEY_BYTES = 400  # well within what every database can index

knowledge_bases = sa.Table(
    "dqs_knowledge_bases",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name_hash", HASH, nullable=False),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("description", TEXT, nullable=False),
    sa.Column("edits", sa.Integer, nullable=False),
    sa.Column("published_fingerprint", sa.String(64)),  # derived: see versions.py
    sa.UniqueConstraint("name_hash", name="dqs_knowledge_bases_name"),
)

domains = sa.Table(
    "dqs_domains",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), nullable=False),
    sa.Column("name_hash", HASH, nullable=False),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("description", TEXT, nullable=False),
    sa.Column("unknown", sa.String(16)),
    sa.Column("leading", sa.Boolean, nullable=False),
    sa.Column("guess", sa.Boolean, nullable=False),
    sa.Column("auto_correct", sa.Double),
    sa.Column("suggest", sa.Double),
    sa.Column("required", sa.Boolean, nullable=False),
    sa.Column("case_sensitive", sa.Boolean, nullable=False),
    sa.Column("format", TEXT),
    sa.Column("type", sa.String(16), nullable=False),
    sa.Column("locale", TEXT),
    sa.Column("region", TEXT),
    sa.Column("scheme", TEXT),
    sa.Column("keep_case", sa.Boolean, nullable=False, server_default=sa.false()),
    # These two are no part of the content. See drafts/unlisted.py.
    sa.Column("settled", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("kept_unknown", sa.String(16)),
    # Derived: see drafts/summary.py and drafts/queue/places.py.
    sa.Column("value_counts", TEXT),  # a JSON object, by kind
    sa.Column("checksum", HASH),
    sa.Column("open_candidates", sa.Integer, nullable=False, server_default="0"),
    sa.UniqueConstraint("kb_id", "name_hash", name="dqs_domains_name"),
)

values = sa.Table(
    "dqs_values",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("key_hash", HASH, primary_key=True),
    sa.Column("group_hash", HASH, nullable=False),
    sa.Column("text", TEXT, nullable=False),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("target", TEXT),
    # Derived: see searching.py and value_pages.py.
    sa.Column("search_key", BYTES),
    sa.Column("sort_key", indexable_bytes(SORT_KEY_BYTES)),
    sa.Index("dqs_values_group", "domain_id", "group_hash"),
    sa.Index("dqs_values_order", "domain_id", "sort_key"),
)

rewrites = sa.Table(
    "dqs_rewrites",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("pattern", TEXT, nullable=False),
    sa.Column("replacement", TEXT, nullable=False),
)

relations = sa.Table(
    "dqs_relations",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("key_hash", HASH, primary_key=True),
    sa.Column("term", TEXT, nullable=False),
    sa.Column("replacement", TEXT, nullable=False),
    sa.Column("suffix", sa.Boolean, nullable=False),
)

rules = sa.Table(
    "dqs_rules",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("name_hash", HASH, primary_key=True),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("text", TEXT, nullable=False),
)

rejections = sa.Table(
    "dqs_rejections",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("key_hash", HASH, primary_key=True),
    sa.Column("target_hash", HASH, primary_key=True),
    sa.Column("text", TEXT, nullable=False),
    sa.Column("target", TEXT, nullable=False),
)

composites = sa.Table(
    "dqs_composites",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), nullable=False),
    sa.Column("name_hash", HASH, nullable=False),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("description", TEXT, nullable=False),
    sa.Column("delimiter", TEXT),
    sa.Column("members", TEXT, nullable=False),  # a JSON list of domains' names
    sa.UniqueConstraint("kb_id", "name_hash", name="dqs_composites_name"),
)

composite_rules = sa.Table(
    "dqs_composite_rules",
    metadata,
    sa.Column("composite_id", sa.ForeignKey(composites.c.id), primary_key=True),
    sa.Column("name_hash", HASH, primary_key=True),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("text", TEXT, nullable=False),
)

combinations = sa.Table(
    "dqs_combinations",
    metadata,
    sa.Column("composite_id", sa.ForeignKey(composites.c.id), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("cells", TEXT, nullable=False),  # a JSON list, in the order of the members
)

exclusions = sa.Table(
    "dqs_exclusions",
    metadata,
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), primary_key=True),
    sa.Column("key_hash", HASH, primary_key=True),
    sa.Column("term", TEXT, nullable=False),
)

policies = sa.Table(
    "dqs_policies",
    metadata,
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), primary_key=True),
    sa.Column("name_hash", HASH, primary_key=True),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("parts", LONG_TEXT, nullable=False),  # a JSON object, as in a snapshot
)

versions = sa.Table(
    "dqs_versions",
    metadata,
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("published_at", sa.DateTime, nullable=False),
    sa.Column("published_by", TEXT, nullable=False),
    sa.Column("message", TEXT, nullable=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("content_hash", sa.String(64), nullable=False),
    sa.Column("snapshot", BYTES, nullable=False),
)
