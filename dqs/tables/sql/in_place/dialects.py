"""The SQL for changing cells in place, where it differs between databases."""

from collections.abc import Sequence

from dqs.errors import InputError
from dqs.tables.sql.database import Database
from dqs.tables.sql.names import TableName
from dqs.tables.sql.types import NUMBERS, TIMES, ColumnType, TypeKind

_BYTES = TypeKind.BYTES, TypeKind.PACKED


class Dialect:
    """What most databases do. Each kind has a subclass."""

    value_type: str  # of the recorded values
    before_updating: Sequence[str] = ()
    before_marking: Sequence[str] = ()  # statements that precede marking changes as reverted
    lock_hint = ""  # follows the table `t` in a query that locks its rows
    lock_clause = ""  # ends such a query
    goes_on_after_error = True  # whether a savepoint saves the transaction from a failed statement
    # Lists the columns of a table that change another table when they do, each with that table.
    cascades_query: str

    def __init__(self, database: Database) -> None:
        self.database = database

    def to_recorded(self, cell: str, declared: ColumnType) -> str:
        """Write SQL for the form in which a cell is recorded. It is readable, and loses nothing."""
        return cell

    def from_recorded(self, value: str, declared: ColumnType) -> str:
        """Write SQL that turns a recorded value into one that a column of this type takes."""
        return value

    def keep_types(self, stage: TableName, old: str, new: str, declared: ColumnType) -> None:
        """Give the `new` cells of a stage the types of the `old` ones, if each cell has its own."""

    def update_listed(self, table: str, assignments: str, column: str, query: str) -> str:
        """Start an UPDATE of the rows whose `column` a query gives as `listed`. AND may follow."""
        return f"UPDATE {table} SET {assignments} WHERE {column} IN ({query})"

    def cascades(self, table: TableName) -> Sequence[tuple[str, str]]:
        """List the columns on which a foreign key acts if they change, each with its table."""
        names = {"schema": table.schema, "name": table.name, "table": self.database.sql_name(table)}
        return self.database.fetch_all(self.cascades_query, **names)

    def self_updating_columns(self, table: TableName) -> list[str]:
        """Name the columns that the server stamps at each update, unless it assigns them."""
        return []


class _Sqlite(Dialect):
    value_type = "BLOB"  # which keeps each value as it is, in its own type
    cascades_query = """
        SELECT coalesce(k."to", (SELECT c.name FROM pragma_table_info(:name) AS c
            WHERE c.pk = k.seq + 1)), m.name
        FROM sqlite_master AS m, pragma_foreign_key_list(m.name) AS k
        WHERE m.type = 'table' AND k."table" = :name COLLATE NOCASE
        AND k.on_update IN ('CASCADE', 'SET NULL', 'SET DEFAULT')"""

    def keep_types(self, stage: TableName, old: str, new: str, declared: ColumnType) -> None:
        """In a column without a type, text stays text, and a number stays one if it can.

        It cannot if that would change it, as `02108` would lose its zero.
        """
        if declared.kind is not TypeKind.VERBATIM:
            return
        text, integer, real = (f"CAST({new} AS {name})" for name in ("TEXT", "INTEGER", "REAL"))
        self.database.execute(
            f"""UPDATE {self.database.sql_name(stage)} SET {new} = CASE
                WHEN typeof({old}) = 'text' THEN {text}
                WHEN typeof({old}) = 'real' AND CAST({real} AS TEXT) = {text} || '.0' THEN {real}
                WHEN CAST({integer} AS TEXT) = {text} THEN {integer}
                WHEN CAST({real} AS TEXT) = {text} THEN {real}
                ELSE {new} END
            WHERE typeof({old}) IN ('text', 'integer', 'real')"""
        )


class _Postgres(Dialect):
    value_type = "text"
    before_updating = ("SET LOCAL DateStyle = ISO", "SET LOCAL IntervalStyle = postgres")
    # Statistics may not know the run yet, and a loop over its one supposed row would take hours.
    before_marking = ("SET LOCAL enable_nestloop = off",)
    lock_clause = " FOR NO KEY UPDATE OF t"
    cascades_query = """
        SELECT attname, CAST(CAST(conrelid AS regclass) AS text) FROM pg_constraint
        JOIN pg_attribute ON attrelid = confrelid AND attnum = ANY(confkey)
        WHERE confrelid = CAST(:table AS regclass) AND confupdtype IN ('c', 'n', 'd')"""

    def to_recorded(self, cell: str, declared: ColumnType) -> str:
        return f"CAST({cell} AS text)"

    def from_recorded(self, value: str, declared: ColumnType) -> str:
        """Leave text uncast, since a cast would cut it to the column's length without an error."""
        return value if declared.kind is TypeKind.TEXT else f"CAST({value} AS {declared.sql})"


class _MariaDb(Dialect):
    value_type = "longtext CHARACTER SET utf8mb4"
    lock_clause = " FOR UPDATE"
    cascades_query = """
        SELECT k.referenced_column_name, k.table_name FROM information_schema.key_column_usage AS k
        JOIN information_schema.referential_constraints AS r
            USING (constraint_schema, constraint_name)
        WHERE k.referenced_table_schema = :schema AND k.referenced_table_name = :name
        AND r.update_rule IN ('CASCADE', 'SET NULL', 'SET DEFAULT')"""
    _SELF_UPDATING = """
        SELECT column_name FROM information_schema.columns
        WHERE table_schema = :schema AND table_name = :name AND extra LIKE '%on update%'"""

    def to_recorded(self, cell: str, declared: ColumnType) -> str:
        if declared.kind in _BYTES:
            return f"HEX({cell})"
        if declared.kind is TypeKind.BITS:
            return f"CAST({cell} AS UNSIGNED)"
        return f"CONVERT({self.database.select_expression(cell, declared)} USING utf8mb4)"

    def from_recorded(self, value: str, declared: ColumnType) -> str:
        if declared.kind in _BYTES:
            return f"UNHEX({value})"
        return f"CAST({value} AS UNSIGNED)" if declared.kind is TypeKind.BITS else value

    def update_listed(self, table: str, assignments: str, column: str, query: str) -> str:
        """Join the query, since the server would run a subquery again for every row."""
        return (
            f"UPDATE {table} JOIN ({query}) AS s ON s.listed = {column}"
            f" SET {assignments} WHERE 1 = 1"
        )

    def self_updating_columns(self, table: TableName) -> list[str]:
        rows = self.database.fetch_all(self._SELF_UPDATING, schema=table.schema, name=table.name)
        return [name for (name,) in rows]


# The styles of CONVERT that keep every digit, and that SET LANGUAGE does not affect.
_CONVERT_STYLES = {
    **dict.fromkeys(TIMES, 126),
    TypeKind.FLOAT32: 3,
    TypeKind.FLOAT64: 3,
    TypeKind.MONEY: 2,
}


class _SqlServer(Dialect):
    value_type = "nvarchar(max)"
    lock_hint = " WITH (UPDLOCK)"
    goes_on_after_error = False  # as XACT_ABORT is on
    cascades_query = """
        SELECT COL_NAME(c.referenced_object_id, c.referenced_column_id),
            OBJECT_NAME(k.parent_object_id)
        FROM sys.foreign_keys AS k
        JOIN sys.foreign_key_columns AS c ON c.constraint_object_id = k.object_id
        WHERE k.referenced_object_id = OBJECT_ID(:table) AND k.update_referential_action <> 0
        AND k.is_disabled = 0"""

    def to_recorded(self, cell: str, declared: ColumnType) -> str:
        if declared.kind in _BYTES:
            return f"CONVERT(nvarchar(max), CAST({cell} AS varbinary(max)), 1)"
        if declared.kind in _CONVERT_STYLES:
            return f"CONVERT(nvarchar(max), {cell}, {_CONVERT_STYLES[declared.kind]})"
        return f"CAST({cell} AS nvarchar(max))"

    def from_recorded(self, value: str, declared: ColumnType) -> str:
        if declared.kind in _BYTES:
            return f"CONVERT(varbinary(max), {value}, 1)"
        return f"CAST({value} AS {declared.sql})" if declared.kind in NUMBERS else value


_DIALECTS: dict[str, type[Dialect]] = {
    "sqlite": _Sqlite,
    "postgresql": _Postgres,
    "mysql": _MariaDb,
    "mssql": _SqlServer,
}


def dialect_of(database: Database) -> Dialect:
    """Choose the SQL for a connection's kind of database."""
    if database.family not in _DIALECTS:
        raise InputError(f"dqs cannot change cells in place in {database.family}.")
    return _DIALECTS[database.family](database)
