"""PostgreSQL's types. Anyone can add one, so for those not known here the server is asked."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from dqs.columnar.cells import render_array
from dqs.tables.sql import fit
from dqs.tables.sql.database import Database
from dqs.tables.sql.types import ColumnType, TypeKind, split_type

_KINDS = {
    **dict.fromkeys(["text", "character varying", "character", "bpchar", "citext"], TypeKind.TEXT),
    **dict.fromkeys(["smallint", "integer", "bigint"], TypeKind.INTEGER),
    **dict.fromkeys(["time without time zone", "time with time zone"], TypeKind.TIME),
    **dict.fromkeys(
        ["timestamp without time zone", "timestamp with time zone"], TypeKind.TIMESTAMP
    ),
    **dict.fromkeys(["json", "inet", "macaddr"], TypeKind.VERBATIM),
    "bytea": TypeKind.BYTES,
    "boolean": TypeKind.BOOLEAN,
    "numeric": TypeKind.DECIMAL,
    "money": TypeKind.MONEY,
    "real": TypeKind.FLOAT32,
    "double precision": TypeKind.FLOAT64,
    "date": TypeKind.DATE,
    "uuid": TypeKind.UUID,
}
_TEXT_BYTES = {"name": 63, '"char"': 1}
_DEFAULT_SECOND_DIGITS = 6
_USUAL_EXTENSIONS = "citext", "hstore"  # types that another server is likely to have too

# For each type and modifier, the type beneath all its domains.
_BASE_TYPES = """
    WITH RECURSIVE chain AS (
        SELECT * FROM unnest(CAST(:types AS oid[]), CAST(:modifiers AS integer[]))
            WITH ORDINALITY AS given (type, modifier, position)
        UNION ALL
        SELECT typbasetype, typtypmod, position FROM chain JOIN pg_type ON oid = type
        WHERE typtype = 'd')
    SELECT format_type(type, modifier),
        typnamespace = CAST('pg_catalog' AS regnamespace) AND typtype <> 'p'
            AND typelem <> CAST('record' AS regtype),
        (SELECT json_agg(enumlabel) FROM pg_enum WHERE enumtypid = type)
    FROM chain JOIN pg_type ON oid = type WHERE typtype <> 'd' ORDER BY position"""


def column_type(sql: str) -> ColumnType:
    """Work out what a column can hold from its type in SQL, such as `numeric(8,2)`."""
    name, size, scale = split_type(sql)
    if name in _TEXT_BYTES:
        return ColumnType(sql, TypeKind.TEXT, _TEXT_BYTES[name], "utf-8")
    kind = _KINDS.get(name, TypeKind.OTHER)
    if kind is TypeKind.TEXT:
        return ColumnType(sql, kind, size)
    if kind is TypeKind.DECIMAL:
        return ColumnType(sql, kind, precision=size, scale=scale, infinite=True)
    if kind in (TypeKind.TIME, TypeKind.TIMESTAMP):
        zoned = name.endswith("with time zone")
        return ColumnType(
            sql,
            kind,
            scale=_DEFAULT_SECOND_DIGITS if size is None else size,
            zoned=zoned,
            infinite=True,
        )
    return ColumnType(
        sql, kind, infinite=kind in (TypeKind.DATE, TypeKind.FLOAT32, TypeKind.FLOAT64)
    )


def look_up(database: Database, type_ids: Sequence[tuple[int, int]]) -> list[ColumnType]:
    """Ask the server which types these pairs of an OID and a modifier stand for."""
    oids = [oid for oid, _ in type_ids]
    modifiers = [modifier for _, modifier in type_ids]
    types = []
    for sql, built_in, labels in database.fetch_all(_BASE_TYPES, types=oids, modifiers=modifiers):
        if labels:
            types.append(ColumnType(sql, TypeKind.CHOICE, choices=tuple(labels), portable=False))
        else:
            types.append(replace(column_type(sql), portable=built_in or sql in _USUAL_EXTENSIONS))
    return types


def first_changed_by_server(database: Database, cells: pa.Array, target: ColumnType) -> str | None:
    """Have the server cast the cells to the type, and return the first that comes back changed."""
    texts = render_array(cells, exact=True).drop_null().unique()
    if target.sql == "jsonb":
        return fit.first_failing(texts, _has_distinct_keys)
    stored = f"CAST(cell AS {target.sql})".replace(":", r"\:")
    if target.kind is TypeKind.MONEY:
        is_unchanged = f"CAST({stored} AS numeric) = CAST(cell AS numeric)"
    elif target.sql.startswith("interval") and not target.sql.endswith("]"):
        # It has many spellings, so it is compared with the interval that has no limits.
        is_unchanged = rf"{stored} = CAST(cell AS interval) AND cell !~ '\.\d{{6}}0*[1-9]'"
    else:
        is_unchanged = f"{_spelling(f'CAST({stored} AS text)')} = {_spelling('cell')}"
    query = (
        "SELECT cell FROM unnest(CAST(:cells AS text[])) AS cell"
        f" WHERE NOT ({is_unchanged}) LIMIT 1"
    )
    return database.fetch_value(query, cells=texts.to_pylist())


def _spelling(text: str) -> str:
    """Write SQL that reduces a text to what matters: no case, quotes or spaces between items."""
    return rf"""lower(replace(regexp_replace({text}, ' *([,{{}}()=>]) *', '\1', 'g'), '"', ''))"""


def _has_distinct_keys(text: str) -> bool:
    """Whether a text is JSON with no repeated key, of which jsonb would keep only one value."""
    repeated = False

    def note(pairs: list[tuple[str, Any]]) -> None:
        nonlocal repeated
        if len(dict(pairs)) < len(pairs):
            repeated = True

    try:
        json.loads(text, object_pairs_hook=note, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return not repeated
