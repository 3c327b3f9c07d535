"""Searching and sorting text in SQL, with the same answer on every database and in Python.

Each database folds case and orders letters in its own way. So Python computes a key for each
text, the key is stored as bytes, and the database only compares bytes.
"""

from hashlib import blake2b
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from dqs.store.rows import Condition
from dqs.store.schema import SORT_KEY_BYTES
from dqs.text.keys import key, without_accents

_TIE_BREAK_BYTES = 16


def search_key(text: str) -> bytes:
    """Return the text as a search sees it: without case, accents or extra white space."""
    return without_accents(key(text)).encode(errors="surrogatepass")


def sort_key(text: str, prefix: bytes = b"") -> bytes:
    """Return bytes that put texts in order, first regardless of case and then as written.

    An index cannot hold a long key. Long texts that begin alike are therefore ordered by a hash.
    """
    whole = prefix + f"{key(text)}\0{text}".encode()
    if len(whole) < SORT_KEY_BYTES:
        return whole
    tie_break = blake2b(whole, digest_size=_TIE_BREAK_BYTES).digest()
    return whole[: SORT_KEY_BYTES - _TIE_BREAK_BYTES] + tie_break


def contains(column: sa.Column[bytes], fragment: bytes) -> Condition:
    """Build the condition that a column of search keys holds these bytes somewhere."""
    if not fragment:
        return sa.true()
    return _Position(column, sa.literal(fragment, sa.LargeBinary)) > 0


class _Position(FunctionElement[int]):
    """Where the second argument starts within the first, counted from 1, or 0 if nowhere."""

    type = sa.Integer()
    inherit_cache = True


@compiles(_Position)
def _position_in_sql(position: _Position, compiler: SQLCompiler, **options: Any) -> str:
    """Each database has a function of its own for this."""
    whole, fragment = position.clauses
    if compiler.dialect.name == "postgresql":
        return compiler.process(sa.func.position(fragment.op("IN")(whole)), **options)
    if compiler.dialect.name == "mssql":
        return compiler.process(sa.func.charindex(fragment, whole), **options)
    return compiler.process(sa.func.instr(whole, fragment), **options)
