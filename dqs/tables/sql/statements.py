"""Sending statements to a database, and the statements that change rows by their keys."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from dqs.errors import InputError
from dqs.system import databases
from dqs.tables.sql.names import TableName
from dqs.tables.sql.types import ColumnType, TableColumn


class Statements:
    """The base of `Database`, whose subclasses override what their kind writes differently."""

    insert_into = "INSERT INTO"
    keeping_identity = ""  # what follows the columns in INSERT, for an identity to take values

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self.url = connection.engine.url
        self.family = databases.family(connection.dialect)

    # Statements

    def execute(self, statement: str, **options: Any) -> sa.CursorResult[Any]:
        """Send a statement as it is written, with its `%` and `:name` left alone."""
        options["no_parameters"] = True
        return self.connection.exec_driver_sql(statement, execution_options=options)

    def execute_with(self, statement: str, /, **parameters: object) -> None:
        """Send a statement that has `:name` parameters."""
        self.connection.execute(sa.text(statement), parameters)

    def fetch_all(self, query: str, /, **parameters: object) -> Sequence[Any]:
        """Run a small query with `:name` parameters, and return all its rows."""
        return self.connection.execute(sa.text(query), parameters).all()

    def fetch_value(self, query: str, /, **parameters: object) -> str | None:
        """Run a query that selects one text, and return that of its first row, if it has any."""
        rows = self.fetch_all(query, **parameters)
        return rows[0][0] if rows else None

    def first_row(self, selected: str, rest: str) -> Sequence[Any] | None:
        """Return one row of `SELECT selected FROM rest`, or None if there is none."""
        return self.execute(f"SELECT {selected} FROM {rest} LIMIT 1").first()

    def has_rows(self, table: TableName) -> bool:
        """Whether the table has at least one row."""
        return self.first_row("1 AS found", self.sql_name(table)) is not None

    def count_rows(self, table: TableName) -> int:
        """Count a table's rows."""
        return int(self.execute(f"SELECT COUNT(*) FROM {self.sql_name(table)}").scalar_one())

    def quote(self, name: str) -> str:
        """Quote the name of a column, a table or a schema for use in SQL."""
        preparer = self.connection.dialect.identifier_preparer
        end = preparer.final_quote
        return f"{preparer.initial_quote}{name.replace(end, end * 2)}{end}"

    def sql_name(self, table: TableName) -> str:
        """Write a table's name for use in SQL, with its schema."""
        return ".".join(self.quote(part) for part in (table.schema, table.name) if part)

    # Changing rows by their keys. In a join, `t` is the alias of `table`, and `s` that of `other`.

    def lock(self, name: str) -> None:
        """Wait for a lock by this name, and hold it at least until the transaction ends."""

    def create_temporary(
        self,
        name: str,
        like: TableName,
        columns: Mapping[str, TableColumn],
        key: Sequence[str],
        added: Sequence[TableColumn],
    ) -> TableName:
        """Create the table of a `Stage`, without ending the transaction."""
        raise InputError(f"dqs cannot change rows by their keys in {self.family}.")

    def prepare_for_joins(self, table: TableName, key: Sequence[str]) -> None:
        """Help the planner with a temporary table that has just been filled."""

    def respell_as_stored(
        self,
        stage: TableName,
        table: TableName,
        columns: Mapping[str, TableColumn],
        key: Sequence[str],
    ) -> None:
        """Rewrite each cell of a `Stage` that the table holds too, but in another spelling.

        Only a database that keeps one value in several spellings has anything to do.
        """

    def exact(self, cell: str, declared: ColumnType) -> str:
        """Write SQL for a form of a cell that is equal only for the very same value."""
        return cell

    def update_joined(
        self, table: TableName, other: TableName, on: str, assignments: Mapping[str, str]
    ) -> None:
        """Set columns of `table` to SQL expressions, in the rows that `on` joins to `other`."""
        self.execute(self.update_statement(table, other, on, assignments))

    def update_and_count(
        self, table: TableName, other: TableName, on: str, assignments: Mapping[str, str]
    ) -> int:
        """Do as `update_joined` does, and return how many rows that was."""
        joined = f"{self.sql_name(table)} AS t JOIN {self.sql_name(other)} AS s ON {on}"
        count = int(self.execute(f"SELECT COUNT(*) FROM {joined}").scalar_one())
        if count:
            self.update_joined(table, other, on, assignments)
        return count

    def update_statement(
        self, table: TableName, other: TableName, on: str, assignments: Mapping[str, str]
    ) -> str:
        """Write the statement of `update_joined`."""
        return (
            f"UPDATE {self.sql_name(table)} AS t SET {self.set_list(assignments)}"
            f" FROM {self.sql_name(other)} AS s WHERE {on}"
        )

    def set_list(self, assignments: Mapping[str, str], prefix: str = "") -> str:
        """Write what follows SET, with `prefix` before each column."""
        return ", ".join(f"{prefix}{self.quote(name)} = {sql}" for name, sql in assignments.items())

    def same_key(self, key: Iterable[str]) -> str:
        """Write the condition that joins `t` and `s` by the columns of these names."""
        return " AND ".join(f"t.{name} = s.{name}" for name in map(self.quote, key))

    def joined(self, table: TableName, other: TableName, key: Iterable[str], hint: str = "") -> str:
        """Write what follows FROM, to join two tables by a key. A `hint` applies to `table`."""
        return (
            f"{self.sql_name(table)} AS t{hint} JOIN {self.sql_name(other)} AS s"
            f" ON {self.same_key(key)}"
        )

    def delete_matching(self, table: TableName, other: TableName, key: Sequence[str]) -> None:
        """Delete the rows of `table` whose key is also in `other`."""
        self.execute(f"DELETE t FROM {self.joined(table, other, key)}")

    def insert_all(
        self, table: TableName, other: TableName, columns: Sequence[TableColumn]
    ) -> None:
        """Insert all rows of `other`, in which the columns have the same names."""
        listed = ", ".join(self.quote(column.name) for column in columns)
        self.execute(
            f"{self.insert_into} {self.sql_name(table)} ({listed}){self.keeping_identity}"
            f" SELECT {listed} FROM {self.sql_name(other)}"
        )
