"""PostgreSQL's types. Anyone can add one, so for those not known here the server is asked."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from dqs.columnar.cells import render_array
from dqs.tables.sql import fit
from dqs.tables.sql.database import Database
from dqs.tables.sql.types import ColumnType, Kind, split_type

_KINDS = {
    **dict.fromkeys(["text", "character varying", "character", "bpchar", "citext"], Kind.TEXT),
    **dict.fromkeys(["smallint", "integer", "bigint"], Kind.INTEGER),
    **dict.fromkeys(["time without time zone", "time with time zone"], Kind.TIME),
    **dict.fromkeys(["timestamp without time zone", "timestamp with time zone"], Kind.TIMESTAMP),
    **dict.fromkeys(["json", "inet", "macaddr"], Kind.VERBATIM),
    "bytea": Kind.BYTES,
    "boolean": Kind.BOOLEAN,
    "numeric": Kind.DECIMAL,
    "money": Kind.MONEY,
    "real": Kind.FLOAT32,
    "double precision": Kind.FLOAT64,
    "date": Kind.DATE,
    "uuid": Kind.UUID,
}
_TEXT_BYTES = {"name": 63, '"char"': 1}
_USUAL_EXTENSIONS = "citext", "hstore"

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
    name, size, scale = split_type(sql)
    if name in _TEXT_BYTES:
        return ColumnType(sql, Kind.TEXT, _TEXT_BYTES[name], "utf-8")
    kind = _KINDS.get(name, Kind.OTHER)
    if kind is Kind.TEXT:
        return ColumnType(sql, kind, size)
    if kind is Kind.DECIMAL:
        return ColumnType(sql, kind, precision=size, scale=scale, infinite=True)
    if kind in (Kind.TIME, Kind.TIMESTAMP):
        zoned = name.endswith("with time zone")
        return ColumnType(sql, kind, scale=6 if size is None else size, zoned=zoned, infinite=True)
    return ColumnType(sql, kind, infinite=kind in (Kind.DATE, Kind.FLOAT32, Kind.FLOAT64))


def look_up(database: Database, type_ids: Sequence[tuple[int, int]]) -> list[ColumnType]:
    """The types that these pairs of an OID and a modifier stand for."""
    oids, modifiers = [oid for oid, _ in type_ids], [modifier for _, modifier in type_ids]
    types = []
    for sql, built_in, labels in database.ask(_BASE_TYPES, types=oids, modifiers=modifiers):
        if labels:
            types.append(ColumnType(sql, Kind.CHOICE, choices=tuple(labels), portable=False))
        else:
            types.append(replace(column_type(sql), portable=built_in or sql in _USUAL_EXTENSIONS))
    return types


def changed_by_server(database: Database, cells: pa.Array, target: ColumnType) -> str | None:
    """The first cell that the server, given it as this type, would not give back the same."""
    texts = render_array(cells, exact=True).drop_null().unique()
    if target.sql == "jsonb":
        return fit.first_failing(texts, _has_distinct_keys)
    stored = f"CAST(cell AS {target.sql})".replace(":", r"\:")
    if target.kind is Kind.MONEY:
        same = f"CAST({stored} AS numeric) = CAST(cell AS numeric)"
    elif target.sql.startswith("interval") and not target.sql.endswith("]"):
        # It has many spellings, so it is compared with the interval that has no limits.
        same = rf"{stored} = CAST(cell AS interval) AND cell !~ '\.\d{{6}}0*[1-9]'"
    else:
        same = f"{_spelling(f'CAST({stored} AS text)')} = {_spelling('cell')}"
    query = f"SELECT cell FROM unnest(CAST(:cells AS text[])) AS cell WHERE NOT ({same}) LIMIT 1"
    changed = database.ask(query, cells=texts.to_pylist())
    return changed[0][0] if changed else None


def _spelling(text: str) -> str:
    """SQL for a text without the case, quotes and spaces between items, which are a style."""
    return rf"""lower(replace(regexp_replace({text}, ' *([,{{}}()=>]) *', '\1', 'g'), '"', ''))"""


def _has_distinct_keys(text: str) -> bool:
    """jsonb keeps only the last value of a key that is repeated."""
    repeated = False

    def note(pairs: list[tuple[str, Any]]) -> None:
        nonlocal repeated
        repeated |= len(dict(pairs)) < len(pairs)

    try:
        json.loads(text, object_pairs_hook=note, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return not repeated
