"""The objects of the stand-in for SQL Server, and the catalog views that list them.

The views have the columns and codes that Microsoft's T-SQL reference gives them.
"""

import re
from dataclasses import dataclass, field

# Each type's system_type_id, and its user_type_id where that differs.
TYPE_IDS = {
    "image": 34, "text": 35, "uniqueidentifier": 36, "date": 40, "time": 41, "datetime2": 42,
    "datetimeoffset": 43, "tinyint": 48, "smallint": 52, "int": 56, "smalldatetime": 58,
    "real": 59, "money": 60, "datetime": 61, "float": 62, "sql_variant": 98, "ntext": 99,
    "bit": 104, "decimal": 106, "numeric": 108, "smallmoney": 122, "bigint": 127,
    "varbinary": 165, "varchar": 167, "binary": 173, "char": 175, "timestamp": 189,
    "nvarchar": 231, "nchar": 239, "xml": 241, "hierarchyid": 128, "geometry": 129,
    "geography": 130,
}  # fmt: skip
CLR_TYPES = "hierarchyid", "geometry", "geography"
SYNONYMS = {"integer": "int", "double": "float", "rowversion": "timestamp"}
CODE_PAGES = {"Polish": 1250, "Japanese": 932, "UTF8": 65001}
NAME = r'\[(?:[^\]]|\]\])+\]|"[^"]+"|\w+'
TYPE_COLUMNS = "system_type_id user_type_id max_length precision scale collation_name"


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    size: int = -1
    scale: int = 0
    collation: str | None = None
    identity: bool = False
    computed: bool = False
    cascades_from: str | None = None

    @classmethod
    def parse(cls, definition):
        pattern = rf"\s*({NAME}) (\w+)(?:\((\w+)(?:, ?(\d+))?\))?(.*)"
        name, kind, size, scale, rest = re.fullmatch(pattern, definition).groups()
        kind = SYNONYMS.get(kind.lower(), kind.lower())
        if kind == "as":
            return cls(unquoted(name), "int", computed=True)
        assert kind in TYPE_IDS, f"SQL Server has no type {kind}"
        if kind in ("time", "datetime2", "datetimeoffset"):
            size, scale = None, size or 7
        collation = re.search(r"COLLATE (\w+)|$", rest)[1]
        return cls(
            unquoted(name),
            kind,
            int(size) if size and size.isdigit() else -1,
            int(scale or 0),
            (collation or "Latin1_General_CI_AS") if re.search("char|text", kind) else None,
            identity="IDENTITY" in rest,
            cascades_from=re.search(r"REFERENCES (\w+).* ON DELETE CASCADE|$", rest)[1],
        )

    def listed_type(self):
        """The values of TYPE_COLUMNS."""
        wide = self.type in ("nchar", "nvarchar") and self.size > 0
        system_id = 240 if self.type in CLR_TYPES else TYPE_IDS[self.type]
        size = 2 * self.size if wide else self.size
        return system_id, TYPE_IDS[self.type], size, max(self.size, 0), self.scale, self.collation


@dataclass
class Object:
    """`kind` is sys.objects.type. `sql` is a view's or procedure's query, or a synonym's name."""

    kind: str
    columns: list[Column] = field(default_factory=list)
    rows: list[tuple] = field(default_factory=list)
    sql: str | None = None
    hidden: bool = False
    primary_key: list[str] = field(default_factory=list)


def unquoted(name):
    return name[1:-1].replace("]]", "]") if name[:1] in ("[", '"') else name


def code_page(collation, _property):
    if collation:
        return next((page for word, page in CODE_PAGES.items() if word in collation), 1252)
    return None


def view(name, database, objects, schemas, columns_of):
    """The column names and the rows of one of a database's `sys` views."""
    listed = [(n, key, o) for n, (key, o) in enumerate(objects.items()) if key[0] == database]
    ids = {key[2]: number for number, key, _ in listed}
    names = [schema for home, schema in schemas if home == database]
    if name == "databases":
        return "name", [(home,) for home in dict(schemas)]
    if name == "schemas":
        return "schema_id name", list(enumerate(names))
    if name == "objects":
        rows = [(n, names.index(key[1]), key[2], o.kind.ljust(2)) for n, key, o in listed]
        return "object_id schema_id name type", rows
    if name == "sql_modules":
        modules = [(n, o) for n, _, o in listed if o.kind in ("V", "P")]
        return "object_id definition", [(n, None if o.hidden else o.sql) for n, o in modules]
    if name == "synonyms":
        return "object_id base_object_name", [(n, o.sql) for n, _, o in listed if o.kind == "SN"]
    if name == "foreign_keys":
        keys = [(n, c.cascades_from) for n, _, o in listed for c in o.columns if c.cascades_from]
        heading = "object_id parent_object_id referenced_object_id is_disabled"
        heading += " delete_referential_action update_referential_action"
        return heading, [(-child, child, ids[parent], 0, 1, 0) for child, parent in keys]
    if name == "foreign_key_columns":
        heading = "constraint_object_id constraint_column_id parent_column_id"
        return f"{heading} referenced_object_id referenced_column_id", []
    if name == "indexes":
        return "object_id index_id is_primary_key", [
            (n, 1, 1) for n, _, o in listed if o.primary_key
        ]
    if name == "index_columns":
        return "object_id index_id column_id key_ordinal", [
            (number, 1, position, o.primary_key.index(c.name) + 1)
            for number, _, o in listed
            for position, c in enumerate(o.columns)
            if c.name in o.primary_key
        ]
    assert name == "columns", f"the stand-in has no sys.{name}"
    return f"object_id column_id name is_identity is_computed {TYPE_COLUMNS}", [
        (number, position, c.name, c.identity, c.computed, *c.listed_type())
        for number, key, o in listed
        if o.kind in ("U", "V")
        for position, c in enumerate(columns_of(key))
    ]
