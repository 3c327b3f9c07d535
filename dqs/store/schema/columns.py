"""What all tables share: their metadata, the types of columns, and the hash that finds a row."""

from hashlib import blake2b

import sqlalchemy as sa
from sqlalchemy.dialects import mssql, mysql

from dqs.text.keys import key

metadata = sa.MetaData()

TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")
LONG_TEXT = TEXT.with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
HASH = sa.String(32)
BYTES = (
    sa.LargeBinary()
    .with_variant(mysql.LONGBLOB(), "mysql", "mariadb")
    .with_variant(sa.VARBINARY(), "mssql")
)


def indexable_bytes(length: int) -> sa.LargeBinary:
    """Return a type for a few bytes. MariaDB and SQL Server index only those of limited length."""
    return sa.LargeBinary().with_variant(sa.VARBINARY(length), "mysql", "mariadb", "mssql")


def key_hash(text: str, case_sensitive: bool = False) -> str:
    """Return the hash by which a text's row is found. Spellings of one value have one hash."""
    encoded = key(text, case_sensitive).encode(errors="surrogatepass")
    return blake2b(encoded, digest_size=16).hexdigest()
