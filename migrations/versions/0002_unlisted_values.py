"""Each domain of a draft remembers what it does with values outside its list.

A domain that was published, or holds knowledge and so may be a copy, keeps what it does today.
No content changes, and so no content hash.
"""

import json
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

domains = sa.table(
    "dqs_domains", *map(sa.column, ["id", "kb_id", "name", "type", "settled", "kept_unknown"])
)
values = sa.table("dqs_values", sa.column("domain_id"), sa.column("kind"))
relations = sa.table("dqs_relations", sa.column("domain_id"))
rules = sa.table("dqs_rules", sa.column("domain_id"))
versions = sa.table("dqs_versions", sa.column("kb_id"), sa.column("number"), sa.column("snapshot"))


def upgrade() -> None:
    add(sa.Column("settled", sa.Boolean, nullable=False, server_default=sa.false()))
    add(sa.Column("kept_unknown", sa.String(16)))
    connection = op.get_bind()
    with_values = domain_ids(values)
    with_list = domain_ids(values, values.c.kind == "leading")
    with_checks = domain_ids(relations) | domain_ids(rules)
    published = published_domains()
    query = sa.select(domains.c.id, domains.c.kb_id, domains.c.name, domains.c.type)
    for id, kb_id, name, type in connection.execute(query).all():
        checks = id in with_checks or type != "text"
        if checks or id in with_values or (kb_id, name) in published:
            unknown = "correct" if checks and id not in with_list else "new"
            update = domains.update().where(domains.c.id == id)
            connection.execute(update.values(settled=sa.true(), kept_unknown=unknown))


def add(column: "sa.Column[bool] | sa.Column[str]") -> None:
    # MariaDB cannot roll DDL back, so a second run must pass over what a failed one made.
    existing = sa.inspect(op.get_bind()).get_columns(domains.name)
    if column.name not in [other["name"] for other in existing]:
        op.add_column(domains.name, column)


def domain_ids(table: sa.TableClause, *conditions: sa.ColumnElement[bool]) -> set[int]:
    return set(op.get_bind().scalars(sa.select(table.c.domain_id).where(*conditions).distinct()))


def published_domains() -> set[tuple[int, str]]:
    """The knowledge base and the name of each domain in a newest version."""
    connection = op.get_bind()
    newest = sa.select(versions.c.kb_id, sa.func.max(versions.c.number)).group_by(versions.c.kb_id)
    published: set[tuple[int, str]] = set()
    for kb_id, number in connection.execute(newest).all():
        version = versions.c.kb_id == kb_id, versions.c.number == number
        snapshot = connection.execute(sa.select(versions.c.snapshot).where(*version)).scalar_one()
        try:
            content = json.loads(zlib.decompress(snapshot))
        except zlib.error:
            continue  # a damaged version is reported when it is used, and must not lock the store
        published.update((kb_id, name) for name in content.get("domains", ()))
    return published
