"""A stand-in for SQL Server's drivers, which records what it is sent and connects to nothing.

sqlglot parses each statement as T-SQL, and SQLite works out each SELECT. It is as unkind as the
T-SQL reference says that the real one is: its login is British, it rounds and cuts without a
word, and its driver hands over six digits of a second. It proves nothing about a real server.
"""

import copy
import re
import sqlite3
import types
import uuid
from contextlib import closing
from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import sqlglot
from sqlglot import exp

from tests import sqlserver_catalog as catalog
from tests.sqlserver_catalog import NAME, Column, Object

# What SQLAlchemy asks as it connects.
GREETINGS = {
    "@@version": "Microsoft SQL Server 2022 (RTM) - 16.0.1000.6 (X64)",
    "ProductVersion": "16.0.1000.6",
    "sys.system_views": "dm_exec_sessions",
    "transaction_isolation_level": "READ COMMITTED",
    "test max support": "test max support",
    "fn_listextendedproperty": 1,
}
DOTTED = rf"(?:(?:{NAME})?\.){{0,3}}(?:{NAME})"
TIMES = dict.fromkeys(["smalldatetime", "datetime", "datetime2", "datetimeoffset"], datetime)
TIMES |= {"date": date, "time": time}
DECIMALS = "decimal", "numeric", "money", "smallmoney"


class Error(Exception):
    pass


class StandIn:
    """One server. `statements` has each statement that it was sent, with its parameters."""

    def __init__(self):
        self.objects = {}
        self.schemas = [("master", "dbo")]
        self.statements = []
        self.connection_strings = []

    def driver(self, name):
        """A module to put in the place of `mssql_python` or `pyodbc`."""
        module = types.ModuleType(name)
        vars(module).update(
            connect=self.connect,
            paramstyle="qmark" if name == "pyodbc" else "pyformat",
            pooling=lambda enabled: None,
            Cursor=Cursor,
            __version__="1.19.0",
            version="5.2.0",
            Error=Error,
            **dict.fromkeys(["ProgrammingError", "InterfaceError"], type("Unused", (Error,), {})),
            **dict.fromkeys(["SQL_VARCHAR", "SQL_WVARCHAR", "STRING", "NUMBER"], 12),
        )
        return module

    def connect(self, text, **options):
        self.connection_strings.append(text)
        host = re.search(r"Server=([^;]*)", text)[1]
        return Connection(self, host, re.search(r"Database=([^;]*)", text)[1])


class Connection:
    def __init__(self, server, host, database):
        self.server, self.host, self.database = server, host, database
        self.autocommit = False
        self.identity_insert = self.savepoint = None
        self.rollback()

    def cursor(self):
        return Cursor(self)

    def commit(self):
        lasting = {key: thing for key, thing in self.objects.items() if key[0] != "tempdb"}
        self.server.objects = copy.deepcopy(lasting)

    def rollback(self):
        self.objects = copy.deepcopy(self.server.objects)

    def close(self):
        pass

    def add_output_converter(self, code, convert):
        pass

    def key(self, dotted, home=None):
        """The database, schema and name that a name stands for, whether or not it exists."""
        table = exp.to_table(dotted, dialect="tsql") if isinstance(dotted, str) else dotted
        if table.name.startswith("#") or table.this.args.get("temporary"):
            return "tempdb", "dbo", table.name.lstrip("#")
        key = table.catalog or home or self.database, table.db or "dbo", table.name
        return next((k for k in self.objects if str(k).lower() == str(key).lower()), key)

    def run(self, sql, parameters):
        """The columns and rows that one statement gives, if any."""
        if answer := next((answer for mark, answer in GREETINGS.items() if mark in sql), None):
            return [Column("", "nvarchar")], [(answer,)]
        if len(parameters) > 2100:
            raise Error("The incoming request has too many parameters.")
        for pattern, action in STATEMENTS.items():
            if match := re.fullmatch(pattern, sql.strip(), re.DOTALL):
                return action(self, *match.groups())
        statement = sqlglot.parse_one(sql, read="tsql")
        if isinstance(statement, exp.Insert):
            return self.insert(statement, list(parameters))
        if isinstance(statement, exp.Delete):
            return self.delete(statement, parameters)
        if isinstance(statement, exp.Update):
            return self.update(statement, parameters)
        assert isinstance(statement, exp.Query), sql
        return self.select(statement, parameters)

    def use(self, name):
        if (catalog.unquoted(name), "dbo") not in self.server.schemas:
            raise Error(f"Database {name} does not exist.")
        self.database = catalog.unquoted(name)

    def create_table(self, name, definitions):
        sqlglot.parse_one(f"CREATE TABLE {name} ({definitions})", read="tsql")
        listed = re.findall(rf"(?:{NAME}|\([^)]*\)|[^,])+", definitions)
        key = []
        if listed[-1].startswith(" PRIMARY KEY"):
            key = [catalog.unquoted(name) for name in re.findall(NAME, listed.pop())[2:]]
        columns = [Column.parse(text) for text in listed]
        if any(c.name in key and re.search("char|binary", c.type) and c.size < 0 for c in columns):
            raise Error("A column is of a type that is invalid for use as a key in an index.")
        self.objects[self.key(name)] = Object("U", columns, primary_key=key)

    def create_module(self, kind, name, encrypted, sql):
        kind = {"VIEW": "V", "PROCEDURE": "P", "SYNONYM": "SN"}[kind]
        self.objects[self.key(name)] = Object(kind, sql=sql, hidden=bool(encrypted))

    def set_identity_insert(self, name, state):
        self.identity_insert = self.key(name) if state == "ON" else None

    def assign(self, variable, rest):
        self.run(f"SELECT {rest}", ())

    def save(self):
        self.savepoint = copy.deepcopy(self.objects)

    def restore(self):
        self.objects = self.savepoint

    def through_variable(self, definitions, names, literal, select):
        """sqlglot does not know INSERT ... EXEC, so the batch is taken apart here."""
        self.create_table("variable", definitions)
        _, rows = self.run(literal.replace("''", "'"), ())
        self.objects[self.key("variable")].rows = [(n, *row) for n, row in enumerate(rows)]
        return self.run(select.replace("@rows", "variable"), ())

    def insert(self, statement, parameters):
        key = self.key(statement.this.find(exp.Table))
        table = self.objects[key]
        names = [name.name for name in statement.this.expressions]
        named = [column for column in table.columns if column.name in names]
        if any(column.computed or column.type == "timestamp" for column in named):
            raise Error("A computed or timestamp column cannot be modified.")
        if any(column.identity for column in named) != (self.identity_insert == key):
            raise Error("IDENTITY_INSERT does not agree with the list of columns.")
        if isinstance(statement.expression, exp.Query):
            for cells in self.select(statement.expression, parameters)[1]:
                given = dict(zip(names, cells, strict=True))
                table.rows.append(
                    tuple(given[c.name] if c in named else stored(None, c) for c in table.columns)
                )
            return
        if len(statement.expression.expressions) > 1000:
            raise Error("The number of row value expressions exceeds 1000.")
        for row in statement.expression.expressions:
            cells = [
                parameters.pop(0) if c.find(exp.Placeholder) else literal(c)
                for c in row.expressions
            ]
            given = dict(zip(names or [c.name for c in table.columns], cells, strict=True))
            table.rows.append(tuple(stored(given.get(c.name), c) for c in table.columns))

    def delete(self, statement, parameters):
        table, found = self.rows_to_change(statement.this, statement, [], parameters)
        table.rows = [row for position, row in enumerate(table.rows) if position not in found]

    def update(self, statement, parameters):
        joined = next((f for f in statement.find_all(exp.From) if f.parent is statement), None)
        values = [assignment.expression for assignment in statement.expressions]
        table, found = self.rows_to_change(
            (joined or statement).this, statement, values, parameters
        )
        names = [assignment.this.name for assignment in statement.expressions]
        if any(c.identity or c.computed for c in table.columns if c.name in names):
            raise Error("Cannot update an identity or computed column.")
        for position, cells in found.items():
            given = dict(zip(names, cells, strict=True))
            pairs = zip(table.columns, table.rows[position], strict=True)
            table.rows[position] = tuple(given.get(column.name, cell) for column, cell in pairs)

    def rows_to_change(self, named, statement, values, parameters):
        """The table of an UPDATE or a DELETE, and the values for each position that it touches."""
        table = self.objects[self.key(named)]
        bare = exp.table_(named.this, named.args.get("db"), alias=named.alias or "changed")
        query = exp.select(f"{bare.alias}.rowid - 1", *values).from_(bare)
        query.set("joins", named.args.get("joins"))
        query.set("where", statement.args.get("where"))
        return table, {position: cells for position, *cells in self.select(query, parameters)[1]}

    def drop_table(self, name):
        del self.objects[self.key(name)]

    def contents(self, key):
        if key not in self.objects:
            raise Error(f"Invalid object name '{key[2]}'.")
        thing = self.objects[key]
        if thing.kind == "U":
            return thing.columns, thing.rows
        if thing.kind == "SN":
            return self.contents(self.key(thing.sql, key[0]))
        return self.select(sqlglot.parse_one(thing.sql, read="tsql"), (), key[0])

    def select(self, query, parameters, home=None):
        """Copy each table that a query names into SQLite, and ask there."""
        known = {}
        with closing(sqlite3.connect(":memory:")) as sqlite:
            for name, function in self.functions().items():
                sqlite.create_function(name, -1, function)
            for number, table in enumerate(list(query.find_all(exp.Table))):
                if table.db == "sys":
                    heading, rows = self.system_view(table, parameters)
                    names, parameters = heading.split(), parameters if table.name else ()
                else:
                    columns, rows = self.contents(self.key(table, home))
                    known |= {column.name.lower(): column for column in columns}
                    names = [column.name for column in columns]
                listed = ", ".join(f'"{name}" COLLATE RTRIM' for name in names)
                sqlite.execute(f"CREATE TABLE t{number} ({listed})")
                marks = ", ".join("?" * len(names))
                sqlite.executemany(f"INSERT INTO t{number} VALUES ({marks})", rows)
                table.replace(exp.table_(f"t{number}", alias=table.alias or None))
            for convert in list(query.find_all(exp.Convert)):  # times are kept in its style 121
                convert.replace(exp.func("plain", convert.expression))
            for text in query.find_all(exp.Literal):  # and so are those that they are compared with
                text.set("this", re.sub(r"^(\d{4}-\d\d-\d\d)T", r"\1 ", str(text.this)))
            cursor = sqlite.execute(query.sql("sqlite").replace("(MAX)", ""), parameters)
            columns = [
                known.get(c[0].lower(), Column(c[0], "nvarchar")) for c in cursor.description
            ]
            return columns, cursor.fetchall()

    def system_view(self, table, parameters):
        if table.name:
            database, schemas = table.catalog or self.database, self.server.schemas
            return catalog.view(
                table.name, database, self.objects, schemas, lambda key: self.contents(key)[0]
            )
        assert table.this.name == "dm_exec_describe_first_result_set"
        heading = f"error_number column_ordinal name {catalog.TYPE_COLUMNS}"
        if not parameters[0].startswith(("SELECT", "EXEC")) or "undescribed" in parameters[0]:
            return heading, [(11525, 0, *[None] * 7)]
        columns, _ = self.run(parameters[0], ())
        return heading, [(None, n, c.name, *c.listed_type()) for n, c in enumerate(columns, 1)]

    def functions(self):
        keys = list(self.objects)
        return {
            "plain": lambda cell: cell,
            "serverproperty": lambda name: self.host,
            "col_name": lambda table, column: self.objects[keys[table]].columns[column].name,
            "db_name": lambda: self.database,
            "has_dbaccess": lambda name: 1,
            "has_perms_by_name": lambda name, kind, right: 1,
            "quotename": lambda name: f"[{name}]",
            "object_schema_name": lambda number: keys[number][1],
            "object_id": lambda name: keys.index(self.key(name)),
            "object_name": lambda number: keys[number][2],
            "type_name": {number: name for name, number in catalog.TYPE_IDS.items()}.get,
            "collationproperty": catalog.code_page,
            "columnproperty": lambda *arguments: 0,
        }


# What sqlglot leaves unparsed, in the syntax of the T-SQL reference, and what tests set up.
STATEMENTS = {
    r"SET (?:NOCOUNT|ANSI_WARNINGS|XACT_ABORT) ON": lambda _: None,
    rf"SET IDENTITY_INSERT ({DOTTED}) (ON|OFF)": Connection.set_identity_insert,
    r"IF @@TRANCOUNT = 0 BEGIN TRANSACTION": lambda _: None,
    r"DECLARE @(\w+) int; SELECT @\1 = (.*)": Connection.assign,
    r"SAVE TRANSACTION \w+": Connection.save,
    r"ROLLBACK TRANSACTION \w+": Connection.restore,
    rf"USE ({NAME})": Connection.use,
    rf"USE ({NAME}); (.*)": lambda c, name, rest: c.use(name) or c.run(rest, ()),
    r"(?i)SELECT schema_name\(\)": lambda _: ([Column("", "nvarchar")], [("dbo",)]),
    rf"EXEC ({DOTTED})": lambda c, name: c.contents(c.key(name)),
    r"DECLARE @rows TABLE \((.*)\); INSERT INTO @rows \((.*)\) EXEC sp_executesql N'(.*)'; (.*)": (
        Connection.through_variable
    ),
    r"CREATE DATABASE (\w+)": lambda c, name: c.server.schemas.append((name, "dbo")),
    r"CREATE SCHEMA (\w+)": lambda c, name: c.server.schemas.append((c.database, name)),
    rf"CREATE TABLE ({DOTTED}) \((.*)\)": Connection.create_table,
    rf"DROP TABLE ({DOTTED})": Connection.drop_table,
    r"DECLARE @(\w+) int;\s+EXEC @\1 = sp_getapplock (?:@\w+ = [?'\w-]+(?:, |;))+\s+SELECT @\1": (
        lambda *_: ([Column("", "int")], [(0,)])
    ),
    rf"CREATE (VIEW|PROCEDURE|SYNONYM) ({DOTTED})( WITH ENCRYPTION)? (?:AS|FOR) (.*)": (
        Connection.create_module
    ),
}


class Cursor:
    rowcount = -1

    def __init__(self, connection):
        self.connection, self.description, self.rows = connection, None, []

    def execute(self, sql, parameters=()):
        self.connection.server.statements.append((sql, parameters))
        columns, rows = self.connection.run(sql, parameters) or ([], [])
        described = [(c.name, TIMES.get(c.type, str), None, 0, 0, c.scale, True) for c in columns]
        self.description = described or None
        self.rows = [tuple(map(fetched, row, columns)) for row in rows]
        if self.connection.autocommit:
            self.connection.commit()

    def fetchmany(self, size):
        taken, self.rows = self.rows[:size], self.rows[size:]
        return taken

    def fetchall(self):
        return self.fetchmany(len(self.rows))

    def fetchone(self):
        return next(iter(self.fetchmany(1)), None)

    def setinputsizes(self, sizes):
        pass

    def close(self):
        pass


def literal(node):
    if isinstance(node, exp.HexString):
        return bytes.fromhex(node.this)
    return node.this if isinstance(node, exp.National) else node.to_py()


def stored(cell, column):
    """A cell as the column keeps it."""
    if column.type == "timestamp":
        return bytes(7) + b"\1"
    if cell is None:
        return None
    if column.type in TIMES:
        return stored_time(cell, column)
    if column.type in DECIMALS:
        return f"{Decimal(cell):.{4 if 'money' in column.type else column.scale}f}"
    if column.type in ("char", "varchar", "text"):
        encoding = f"cp{catalog.code_page(column.collation, 'CodePage')}"
        return cell.encode(encoding, errors="replace").decode(encoding)
    return float(np.float32(cell)) if column.type == "real" else cell


def stored_time(cell, column):
    """The text that CONVERT's style 121 gives."""
    assert isinstance(cell, str), "a driver may drop the zone or the digits of a time object"
    pattern = r"(\d{4})?(-\d\d)?(-\d\d)?([ T])?(\d\d:\d\d:\d\d)?\.?(\d*)([-+]\d\d:\d\d)?"
    year, month, day, joint, clock, fraction, zone = re.fullmatch(pattern, cell).groups("")
    if column.type in ("datetime", "smalldatetime") and joint != "T":
        month, day = day, month  # SET LANGUAGE British
    digits = 3 if column.type == "datetime" else column.scale
    clock = f"{clock or '00:00:00'}.{fraction:0<7.{digits}}"
    if column.type in ("date", "time"):
        return clock if column.type == "time" else year + month + day
    zone = f" {zone or '+00:00'}" if column.type == "datetimeoffset" else ""
    return f"{year}{month}{day} {clock}{zone}"


def fetched(cell, column):
    """A cell as the driver hands it over."""
    if cell is not None and column.type in TIMES:
        return TIMES[column.type].fromisoformat(re.sub(" (?=[-+])", "", cell))
    convert = dict.fromkeys(DECIMALS, Decimal) | {"bit": bool, "uniqueidentifier": uuid.UUID}
    return convert[column.type](cell) if cell is not None and column.type in convert else cell
