"""The store's tables. The scripts in `migrations/` create them, and a test holds the two equal.

Nothing is compared by a database's collation, which may equate `Peña` and `Pena`. A row is found
by the hash of a key that Python computed.

Columns marked *derived* only repeat what the content implies, so that a page or a count can be
read without reading everything. Each edit keeps them up to date, and each upgrade rebuilds them.
"""

from hashlib import blake2b

import sqlalchemy as sa
from sqlalchemy.dialects import mssql, mysql

from dqs.text.keys import key

REVISION = "0006"
REVISION_TABLE = "dqs_schema"
SORT_KEY_BYTES = 400  # well within what every database can index
_PLACE_BYTES = 25

_TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")
_LONG_TEXT = _TEXT.with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
_HASH = sa.String(32)
_BYTES = (
    sa.LargeBinary()
    .with_variant(mysql.LONGBLOB(), "mysql", "mariadb")
    .with_variant(sa.VARBINARY(), "mssql")
)


def _indexable_bytes(length: int) -> sa.LargeBinary:
    """Return a type for a few bytes. MariaDB and SQL Server index only those of limited length."""
    return sa.LargeBinary().with_variant(sa.VARBINARY(length), "mysql", "mariadb", "mssql")


metadata = sa.MetaData()

knowledge_bases = sa.Table(
    "dqs_knowledge_bases",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name_hash", _HASH, nullable=False),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("description", _TEXT, nullable=False),
    sa.Column("edits", sa.Integer, nullable=False),
    sa.Column("published_fingerprint", sa.String(64)),  # derived: see versions.py
    sa.UniqueConstraint("name_hash", name="dqs_knowledge_bases_name"),
)

domains = sa.Table(
    "dqs_domains",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), nullable=False),
    sa.Column("name_hash", _HASH, nullable=False),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("description", _TEXT, nullable=False),
    sa.Column("unknown", sa.String(16)),
    sa.Column("leading", sa.Boolean, nullable=False),
    sa.Column("guess", sa.Boolean, nullable=False),
    sa.Column("auto_correct", sa.Double),
    sa.Column("suggest", sa.Double),
    sa.Column("required", sa.Boolean, nullable=False),
    sa.Column("case_sensitive", sa.Boolean, nullable=False),
    sa.Column("format", _TEXT),
    sa.Column("type", sa.String(16), nullable=False),
    sa.Column("locale", _TEXT),
    sa.Column("region", _TEXT),
    sa.Column("scheme", _TEXT),
    sa.Column("keep_case", sa.Boolean, nullable=False, server_default=sa.false()),
    # These two are no part of the content. See drafts/unlisted.py.
    sa.Column("settled", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("kept_unknown", sa.String(16)),
    # Derived: see drafts/summary.py and drafts/queue/places.py.
    sa.Column("value_counts", _TEXT),  # a JSON object, by kind
    sa.Column("checksum", _HASH),
    sa.Column("open_candidates", sa.Integer, nullable=False, server_default="0"),
    sa.UniqueConstraint("kb_id", "name_hash", name="dqs_domains_name"),
)

values = sa.Table(
    "dqs_values",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("key_hash", _HASH, primary_key=True),
    sa.Column("group_hash", _HASH, nullable=False),
    sa.Column("text", _TEXT, nullable=False),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("target", _TEXT),
    # Derived: see searching.py. Only the head of a group has a sort key.
    sa.Column("search_key", _BYTES),
    sa.Column("sort_key", _indexable_bytes(SORT_KEY_BYTES)),
    sa.Index("dqs_values_group", "domain_id", "group_hash"),
    sa.Index("dqs_values_order", "domain_id", "sort_key"),
)

rewrites = sa.Table(
    "dqs_rewrites",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("pattern", _TEXT, nullable=False),
    sa.Column("replacement", _TEXT, nullable=False),
)

relations = sa.Table(
    "dqs_relations",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("key_hash", _HASH, primary_key=True),
    sa.Column("term", _TEXT, nullable=False),
    sa.Column("replacement", _TEXT, nullable=False),
    sa.Column("suffix", sa.Boolean, nullable=False),
)

rules = sa.Table(
    "dqs_rules",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("name_hash", _HASH, primary_key=True),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("text", _TEXT, nullable=False),
)

rejections = sa.Table(
    "dqs_rejections",
    metadata,
    sa.Column("domain_id", sa.ForeignKey(domains.c.id), primary_key=True),
    sa.Column("key_hash", _HASH, primary_key=True),
    sa.Column("target_hash", _HASH, primary_key=True),
    sa.Column("text", _TEXT, nullable=False),
    sa.Column("target", _TEXT, nullable=False),
)

composites = sa.Table(
    "dqs_composites",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), nullable=False),
    sa.Column("name_hash", _HASH, nullable=False),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("description", _TEXT, nullable=False),
    sa.Column("delimiter", _TEXT),
    sa.Column("members", _TEXT, nullable=False),  # a JSON list of domains' names
    sa.UniqueConstraint("kb_id", "name_hash", name="dqs_composites_name"),
)

composite_rules = sa.Table(
    "dqs_composite_rules",
    metadata,
    sa.Column("composite_id", sa.ForeignKey(composites.c.id), primary_key=True),
    sa.Column("name_hash", _HASH, primary_key=True),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("text", _TEXT, nullable=False),
)

combinations = sa.Table(
    "dqs_combinations",
    metadata,
    sa.Column("composite_id", sa.ForeignKey(composites.c.id), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("cells", _TEXT, nullable=False),  # a JSON list, in the order of the members
)

exclusions = sa.Table(
    "dqs_exclusions",
    metadata,
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), primary_key=True),
    sa.Column("key_hash", _HASH, primary_key=True),
    sa.Column("term", _TEXT, nullable=False),
)

policies = sa.Table(
    "dqs_policies",
    metadata,
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), primary_key=True),
    sa.Column("name_hash", _HASH, primary_key=True),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("parts", _LONG_TEXT, nullable=False),  # a JSON object, as in a snapshot
)

versions = sa.Table(
    "dqs_versions",
    metadata,
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("published_at", sa.DateTime, nullable=False),
    sa.Column("published_by", _TEXT, nullable=False),
    sa.Column("message", _TEXT, nullable=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("content_hash", sa.String(64), nullable=False),
    sa.Column("snapshot", _BYTES, nullable=False),
)

# A candidate refers to its domain by name, since a restore or an import replaces the domain's row.
candidates = sa.Table(
    "dqs_candidates",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), nullable=False),
    sa.Column("domain_hash", _HASH, nullable=False),
    sa.Column("key_hash", _HASH, nullable=False),
    sa.Column("domain", _TEXT, nullable=False),
    sa.Column("value", _TEXT, nullable=False),
    sa.Column("frequency", sa.BigInteger, nullable=False),
    sa.Column("origins", _TEXT, nullable=False),  # a JSON object of counts
    sa.Column("action", sa.String(16), nullable=False),
    sa.Column("target", _TEXT),
    sa.Column("confidence", sa.Double, nullable=False),
    sa.Column("decided", sa.Boolean, nullable=False),
    # Derived: see drafts/queue/places.py. Unlike `key_hash`, these hashes always ignore case.
    sa.Column("value_hash", _HASH),
    sa.Column("target_hash", _HASH),
    sa.Column("search_key", _BYTES),
    sa.Column("arrival", sa.Integer),  # rises as the id does, but is known before the insert
    sa.Column("is_open", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("place", _indexable_bytes(_PLACE_BYTES)),
    sa.Index("dqs_candidates_order", "kb_id", "is_open", "place"),
    sa.Index("dqs_candidates_domain_order", "kb_id", "domain_hash", "is_open", "place"),
    sa.Index("dqs_candidates_state", "kb_id", "decided", "is_open"),
    sa.Index("dqs_candidates_spelling", "value_hash"),
    sa.Index("dqs_candidates_target", "target_hash"),
    sa.UniqueConstraint("kb_id", "domain_hash", "key_hash", name="dqs_candidates_value"),
    sqlite_autoincrement=True,  # an id on someone's sheet must never come to mean another value
)

decisions = sa.Table(
    "dqs_decisions",
    metadata,
    sa.Column("candidate_id", sa.ForeignKey(candidates.c.id), primary_key=True),
    sa.Column("batch", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("kb_id", sa.Integer, nullable=False),
    sa.Column("action", sa.String(16), nullable=False),
    sa.Column("target", _TEXT),
    sa.Column("added", _TEXT, nullable=False),  # a JSON list
    sa.Column("decided_by", _TEXT, nullable=False),
    sa.Column("decided_at", sa.DateTime, nullable=False),
    sa.Column("undone_by", _TEXT),
    sa.Column("undone_at", sa.DateTime),
)
sa.Index(
    "dqs_decisions_order", decisions.c.kb_id, decisions.c.batch.desc(), decisions.c.candidate_id
)

tracked_tables = sa.Table(
    "dqs_tracked_tables",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), nullable=False),
    sa.Column("name_hash", _HASH, nullable=False),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("key_column", _TEXT, nullable=False),
    sa.Column("other_key_column", _TEXT),
    # Each of these two is a JSON object of fingerprints, by key.
    sa.Column("sample", _LONG_TEXT, nullable=False),
    sa.Column("other_sample", _LONG_TEXT, nullable=False),
    sa.UniqueConstraint("kb_id", "name_hash", name="dqs_tracked_tables_name"),
)

pair_decisions = sa.Table(
    "dqs_pair_decisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("table_id", sa.ForeignKey(tracked_tables.c.id), nullable=False),
    sa.Column("batch", sa.Integer, nullable=False),
    sa.Column("first_key", _TEXT, nullable=False),
    sa.Column("second_key", _TEXT, nullable=False),
    sa.Column("is_same", sa.Boolean, nullable=False),
    sa.Column("first_fingerprint", _TEXT, nullable=False),
    sa.Column("second_fingerprint", _TEXT, nullable=False),
    sa.Column("decided_by", _TEXT, nullable=False),
    sa.Column("decided_at", sa.DateTime, nullable=False),
    sa.Column("undone_by", _TEXT),
    sa.Column("undone_at", sa.DateTime),
    sqlite_autoincrement=True,
)

runs = sa.Table(
    "dqs_runs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("job", sa.String(32), nullable=False),
    sa.Column("started_at", sa.DateTime, nullable=False),
    sa.Column("seconds", sa.Double, nullable=False),
    sa.Column("run_by", _TEXT, nullable=False),
    sa.Column("source", _TEXT, nullable=False),
    sa.Column("kb", _TEXT),
    sa.Column("content_hash", sa.String(64)),
    sa.Column("release", sa.String(32), nullable=False),
    sa.Column("outcome", sa.String(16), nullable=False),
    sa.Column("options", _TEXT, nullable=False),  # JSON
    sa.Column("counts", _TEXT, nullable=False),  # JSON
    sqlite_autoincrement=True,
)


def key_hash(text: str, case_sensitive: bool = False) -> str:
    """Return the hash by which a text's row is found. Spellings of one value have one hash."""
    encoded = key(text, case_sensitive).encode(errors="surrogatepass")
    return blake2b(encoded, digest_size=16).hexdigest()
