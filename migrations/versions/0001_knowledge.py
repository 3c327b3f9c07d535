"""Knowledge bases with their drafts, versions and review queues, and the record of runs."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mssql, mysql

revision = "0001"
down_revision = None

TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")
HASH = sa.String(32)
BYTES = (
    sa.LargeBinary()
    .with_variant(mysql.LONGBLOB(), "mysql", "mariadb")
    .with_variant(sa.VARBINARY(), "mssql")
)


def create(name: str, *parts: sa.schema.SchemaItem) -> None:
    # MariaDB cannot roll DDL back, so a second run must pass over what a failed one made.
    if not sa.inspect(op.get_bind()).has_table(name):
        op.create_table(
            name,
            *parts,
            mysql_charset="utf8mb4",
            mariadb_charset="utf8mb4",
            sqlite_autoincrement=name in ("dqs_candidates", "dqs_runs"),
        )


def upgrade() -> None:
    create(
        "dqs_knowledge_bases",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name_hash", HASH, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("description", TEXT, nullable=False),
        sa.Column("edits", sa.Integer, nullable=False),
        sa.UniqueConstraint("name_hash", name="dqs_knowledge_bases_name"),
    )
    create(
        "dqs_domains",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("kb_id", sa.Integer, sa.ForeignKey("dqs_knowledge_bases.id"), nullable=False),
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
        sa.UniqueConstraint("kb_id", "name_hash", name="dqs_domains_name"),
    )
    create(
        "dqs_values",
        sa.Column("domain_id", sa.Integer, sa.ForeignKey("dqs_domains.id"), primary_key=True),
        sa.Column("key_hash", HASH, primary_key=True),
        sa.Column("group_hash", HASH, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("target", TEXT),
    )
    if not sa.inspect(op.get_bind()).has_index("dqs_values", "dqs_values_group"):
        op.create_index("dqs_values_group", "dqs_values", ["domain_id", "group_hash"])
    create(
        "dqs_relations",
        sa.Column("domain_id", sa.Integer, sa.ForeignKey("dqs_domains.id"), primary_key=True),
        sa.Column("key_hash", HASH, primary_key=True),
        sa.Column("term", TEXT, nullable=False),
        sa.Column("replacement", TEXT, nullable=False),
        sa.Column("suffix", sa.Boolean, nullable=False),
    )
    create(
        "dqs_composites",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("kb_id", sa.Integer, sa.ForeignKey("dqs_knowledge_bases.id"), nullable=False),
        sa.Column("name_hash", HASH, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("description", TEXT, nullable=False),
        sa.Column("delimiter", TEXT),
        sa.Column("members", TEXT, nullable=False),
        sa.UniqueConstraint("kb_id", "name_hash", name="dqs_composites_name"),
    )
    for table, owner in ("dqs_rules", "domain"), ("dqs_composite_rules", "composite"):
        create(
            table,
            sa.Column(
                f"{owner}_id", sa.Integer, sa.ForeignKey(f"dqs_{owner}s.id"), primary_key=True
            ),
            sa.Column("name_hash", HASH, primary_key=True),
            sa.Column("name", TEXT, nullable=False),
            sa.Column("text", TEXT, nullable=False),
        )
    create(
        "dqs_combinations",
        sa.Column("composite_id", sa.Integer, sa.ForeignKey("dqs_composites.id"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("cells", TEXT, nullable=False),
    )
    create(
        "dqs_exclusions",
        sa.Column("kb_id", sa.Integer, sa.ForeignKey("dqs_knowledge_bases.id"), primary_key=True),
        sa.Column("key_hash", HASH, primary_key=True),
        sa.Column("term", TEXT, nullable=False),
    )
    create(
        "dqs_versions",
        sa.Column("kb_id", sa.Integer, sa.ForeignKey("dqs_knowledge_bases.id"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("published_at", sa.DateTime, nullable=False),
        sa.Column("published_by", TEXT, nullable=False),
        sa.Column("message", TEXT, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("content_hash", sa.String(64), nullable=False),
        sa.Column("snapshot", BYTES, nullable=False),
    )
    create(
        "dqs_rejections",
        sa.Column("domain_id", sa.Integer, sa.ForeignKey("dqs_domains.id"), primary_key=True),
        sa.Column("key_hash", HASH, primary_key=True),
        sa.Column("target_hash", HASH, primary_key=True),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("target", TEXT, nullable=False),
    )
    create(
        "dqs_candidates",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("kb_id", sa.Integer, sa.ForeignKey("dqs_knowledge_bases.id"), nullable=False),
        sa.Column("domain_hash", HASH, nullable=False),
        sa.Column("key_hash", HASH, nullable=False),
        sa.Column("domain", TEXT, nullable=False),
        sa.Column("value", TEXT, nullable=False),
        sa.Column("frequency", sa.BigInteger, nullable=False),
        sa.Column("origins", TEXT, nullable=False),
        sa.Column("action", sa.String(16), nullable=False),
        sa.Column("target", TEXT),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("decided", sa.Boolean, nullable=False),
        sa.UniqueConstraint("kb_id", "domain_hash", "key_hash", name="dqs_candidates_value"),
    )
    create(
        "dqs_decisions",
        sa.Column("candidate_id", sa.Integer, sa.ForeignKey("dqs_candidates.id"), primary_key=True),
        sa.Column("batch", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("kb_id", sa.Integer, nullable=False),
        sa.Column("action", sa.String(16), nullable=False),
        sa.Column("target", TEXT),
        sa.Column("added", TEXT, nullable=False),
        sa.Column("decided_by", TEXT, nullable=False),
        sa.Column("decided_at", sa.DateTime, nullable=False),
        sa.Column("undone_by", TEXT),
        sa.Column("undone_at", sa.DateTime),
    )
    create(
        "dqs_runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("job", sa.String(32), nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("run_by", TEXT, nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("kb", TEXT),
        sa.Column("content_hash", sa.String(64)),
        sa.Column("release", sa.String(32), nullable=False),
        sa.Column("outcome", sa.String(16), nullable=False),
        sa.Column("options", TEXT, nullable=False),
        sa.Column("counts", TEXT, nullable=False),
    )
