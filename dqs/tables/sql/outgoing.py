"""Matching a finished result to the columns of a table, and checking that its cells fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from dqs.errors import InputError, quoted
from dqs.tables.batches.spool import Spool
from dqs.tables.sql.database import Database
from dqs.tables.sql.target import Target
from dqs.tables.sql.types import ColumnType, TableColumn, TypeKind, type_for_cells
from dqs.tables.table import Column


@dataclass(frozen=True)
class _OutgoingColumn:
    """A column of the result, with the table's column that it goes to."""

    position: int  # in the result
    table_column: TableColumn
    # It came from a column of the very same type and was not cleansed, so it goes back as it came.
    is_untouched: bool
    needs_check: bool


class OutgoingRows:
    """A result's rows, in the form in which they go into one table."""

    def __init__(
        self, database: Database, target: Target, columns: Sequence[Column], spool: Spool
    ) -> None:
        self._database = database
        self._spool = spool
        source_types = [_source_type(column, database) for column in columns]
        new_types = map(self._new_type, columns, source_types, spool.types(finest="us"))
        table_columns = target.columns or list(map(TableColumn, target.names, new_types))
        self._outgoing: list[_OutgoingColumn] = []
        for position, table_column in enumerate(table_columns):
            if table_column.generated:
                continue
            has_source_type = table_column.type == source_types[position]
            is_untouched = has_source_type and not columns[position].cleansed
            # A new column whose type was chosen for its cells is sure to hold them.
            needs_check = (target.exists or has_source_type) and not is_untouched
            self._outgoing.append(
                _OutgoingColumn(
                    position=position,
                    table_column=table_column,
                    is_untouched=is_untouched,
                    needs_check=needs_check,
                )
            )

    @property
    def columns(self) -> list[TableColumn]:
        """The table's columns that are written, in the order of each batch's arrays."""
        return [outgoing.table_column for outgoing in self._outgoing]

    def refuse_misfits(self, place: str) -> None:
        """Raise an error for the first cell that its column would change."""
        if misfit := self.first_misfit():
            raise _misfit_error(*misfit, place)

    def first_misfit(self) -> tuple[str, TableColumn] | None:
        """Find the first cell that its column would change, and that column."""
        checked = [outgoing for outgoing in self._outgoing if outgoing.needs_check]
        if not checked:
            return None
        for batch in self._batches_of(checked):
            for cells, outgoing in zip(batch, checked, strict=True):
                misfit = self._database.first_misfit(cells, outgoing.table_column.type)
                if misfit is not None:
                    return misfit, outgoing.table_column
        return None

    def batches(self) -> Iterator[list[pa.Array]]:
        """Give the rows a batch at a time, with an array for each of `columns`."""
        return self._batches_of(self._outgoing)

    def _batches_of(self, chosen: Sequence[_OutgoingColumn]) -> Iterator[list[pa.Array]]:
        untouched = {
            outgoing.position: outgoing.table_column.type
            for outgoing in chosen
            if outgoing.is_untouched
        }
        # In SQLite a column may hold cells of several types.
        mixed = set(untouched) if self._database.family == "sqlite" else set()
        texts = {position for position, declared in untouched.items() if _varies_by_cell(declared)}
        positions = [outgoing.position for outgoing in chosen]
        for batch in self._spool.batches(mixed, texts, finest="us", only=positions):
            yield list(map(self._prepare, batch, chosen))

    def _prepare(self, cells: pa.Array, outgoing: _OutgoingColumn) -> pa.Array:
        if outgoing.is_untouched:
            return cells
        return self._database.prepare_cells(cells, outgoing.table_column.type)

    def _new_type(
        self, column: Column, source_type: ColumnType | None, cell_type: pa.DataType
    ) -> ColumnType:
        """Choose a new column's type: the source's if it will do, or one that holds the cells."""
        is_outgrown = column.cleansed and cell_type != column.type
        if source_type and source_type.portable and not is_outgrown:
            return source_type
        chosen = type_for_cells(cell_type, column.type, self._database.family)
        return self._database.column_type(chosen.compile(self._database.connection.dialect))


def _source_type(column: Column, database: Database) -> ColumnType | None:
    """Return the column's type in its source, if that is the same kind of database."""
    family, declared = column.declared or (None, None)
    return declared if family == database.family else None


def _varies_by_cell(declared: ColumnType) -> bool:
    """Whether each cell has its own scale or zone, which one Arrow type could not keep."""
    return declared.zoned or (declared.kind is TypeKind.DECIMAL and declared.scale is None)


def _misfit_error(cell: str, column: TableColumn, place: str) -> InputError:
    kind = column.type.kind
    encoding = column.type.encoding
    if kind in (TypeKind.OTHER, TypeKind.PACKED):
        rule = "dqs cannot tell that this type would keep the cell as it is."
    elif kind in (TypeKind.CHOICE, TypeKind.CHOICES):
        rule = "A choice must be written just as the column lists it."
    elif encoding and cell.encode(encoding, errors="replace").decode(encoding) != cell:
        rule = f"Its code page, {encoding}, lacks one of the characters. Use NVARCHAR."
    else:
        rule = "Nothing is cut or rounded; numbers must be plain, and dates ISO."
    return InputError(
        f"{quoted(cell)} does not fit the column {quoted(column.name)} ({column.type.sql}) of"
        f" {place}, so the table was left as it was. {rule}"
    )
