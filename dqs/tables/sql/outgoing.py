"""A finished result on its way into a table: which column takes what, and whether it fits."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from dqs.errors import InputError, quoted
from dqs.tables.batches.spool import Spool
from dqs.tables.sql.database import Database
from dqs.tables.sql.target import Target
from dqs.tables.sql.types import ColumnType, Kind, TableColumn, type_for_cells
from dqs.tables.table import Column


class OutgoingRows:
    """`columns` are those of the table that are written, in the order of each batch's arrays."""

    def __init__(
        self, database: Database, target: Target, columns: Sequence[Column], spool: Spool
    ) -> None:
        self._database, self._spool = database, spool
        declared = [_declared(column, database) for column in columns]
        new_types = map(self._new_type, columns, declared, spool.types(finest="us"))
        table_columns = target.columns or list(map(TableColumn, target.names, new_types))
        self._written = {at: c for at, c in enumerate(table_columns) if not c.generated}
        self.columns = list(self._written.values())
        same_type = {at for at, column in self._written.items() if column.type == declared[at]}
        # What came from a column of the very same type goes back as it came.
        self._untouched = {at for at in same_type if not columns[at].cleansed}
        # A type that was chosen for the cells holds them.
        self._checked = (set(self._written) if target.exists else same_type) - self._untouched
        # In SQLite a column may hold cells of several types.
        self._mixed = self._untouched if database.family == "sqlite" else set()
        # Arrow would give all decimals one scale and all moments one zone, where each has its own.
        self._as_text = {at for at in self._untouched if _varies(self._written[at].type)}

    def refuse_misfits(self, place: str) -> None:
        if not self._checked:
            return
        for batch in self.batches():
            for cells, (position, column) in zip(batch, self._written.items(), strict=True):
                if position not in self._checked:
                    continue
                if (cell := self._database.misfit(cells, column.type)) is not None:
                    raise _misfit_error(cell, column, place)

    def batches(self) -> Iterator[list[pa.Array]]:
        for batch in self._spool.batches(self._mixed, self._as_text, finest="us"):
            yield [
                batch[at] if at in self._untouched else self._database.fitted(batch[at], c.type)
                for at, c in self._written.items()
            ]

    def _new_type(
        self, column: Column, declared: ColumnType | None, cells: pa.DataType
    ) -> ColumnType:
        """The source's own type in the same kind of database, or else one that holds the cells."""
        outgrown = column.cleansed and cells != column.type
        if declared and declared.portable and not outgrown:
            return declared
        chosen = type_for_cells(cells, column.type, self._database.family)
        return self._database.column_type(chosen.compile(self._database.connection.dialect))


def _declared(column: Column, database: Database) -> ColumnType | None:
    """The column's type in its source, if that is the same kind of database."""
    family, declared = column.declared or (None, None)
    return declared if family == database.family else None


def _varies(declared: ColumnType) -> bool:
    return declared.zoned or (declared.kind is Kind.DECIMAL and declared.scale is None)


def _misfit_error(cell: str, column: TableColumn, place: str) -> InputError:
    kind, encoding = column.type.kind, column.type.encoding
    if kind in (Kind.OTHER, Kind.PACKED):
        rule = "dqs cannot tell that this type would keep the cell as it is."
    elif kind in (Kind.CHOICE, Kind.CHOICES):
        rule = "A choice must be written just as the column lists it."
    elif encoding and cell.encode(encoding, errors="replace").decode(encoding) != cell:
        rule = f"Its code page, {encoding}, lacks one of the characters. Use NVARCHAR."
    else:
        rule = "Nothing is cut or rounded; numbers must be plain, and dates ISO."
    return InputError(
        f"{quoted(cell)} does not fit the column {quoted(column.name)} ({column.type.sql}) of"
        f" {place}, so the table was left as it was. {rule}"
    )
