"""The store's tables. `migrations/` makes them, and a test holds the two equal.

Nothing is compared by a database's collation, which may equate `Peña` and `Pena`: a row is found
by the hash of a key that Python computed.
"""

from hashlib import blake2b

import sqlalchemy as sa
from sqlalchemy.dialects import mssql, mysql

from dqs.text.keys import key

REVISION = "0002"
REVISION_TABLE = "dqs_schema"

_TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")
_HASH = sa.String(32)
_BYTES = (
    sa.LargeBinary()
    .with_variant(mysql.LONGBLOB(), "mysql", "mariadb")
    .with_variant(sa.VARBINARY(), "mssql")
)

metadata = sa.MetaData()

knowledge_bases = sa.Table(
    "dqs_knowledge_bases",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name_hash", _HASH, nullable=False),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("description", _TEXT, nullable=False),
    sa.Column("edits", sa.Integer, nullable=False),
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
    # These two are no part of the content. See unlisted.py.
    sa.Column("settled", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("kept_unknown", sa.String(16)),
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
    sa.Index("dqs_values_group", "domain_id", "group_hash"),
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

# A candidate names its domain, whose row a restore or an import replaces.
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
    encoded = key(text, case_sensitive).encode(errors="surrogatepass")
    return blake2b(encoded, digest_size=16).hexdigest()
