"""The file formats that dqs reads and writes. Each has a folder here and an entry in `FORMATS`.

To add a format:

1. Make a folder with a `reader.py` and a `writer.py`. interface.py says what they get and give,
   and jsonl/ is a short example.
2. Add its entry to `FORMATS`. Every command then reads and writes it, and the tests in
   tests/tables/formats/test_every_format.py try it.
3. Add a row to the table in docs/tables.md.

The web pages then take the format as an upload too. For results they offer only Excel and CSV.

An entry names its reader and writer and does not import them, so that a job loads only the
libraries of the formats that it uses.
"""

import re
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from dqs.tables.formats.interface import FormatReader, FormatWriterClass


@dataclass(frozen=True, kw_only=True)
class FileFormat:
    """How a file format is recognised, and where its reader and its writer are."""

    name: str
    # The endings of a destination's name that choose this format. Messages list them.
    suffixes: tuple[str, ...]
    # Further endings that are accepted, but that messages do not list.
    rare_suffixes: tuple[str, ...] = ()
    # A text format's bytes are converted to UTF-8 for its reader, and its results may be gzipped.
    is_text: bool
    # A pattern for the start of a file. A binary source is recognised only by this.
    first_bytes: bytes | None
    # Each is written "module:name".
    reader: str
    writer: str

    @property
    def all_suffixes(self) -> tuple[str, ...]:
        """Every ending of a file's name that stands for this format."""
        return self.suffixes + self.rare_suffixes

    def matches(self, start_of_file: bytes) -> bool:
        """Whether a file that starts with these bytes looks like this format."""
        return self.first_bytes is not None and bool(re.match(self.first_bytes, start_of_file))

    def load_reader(self) -> "FormatReader":
        """Import the function that reads this format."""
        return cast("FormatReader", resolve_name(self.reader))

    def load_writer(self) -> "FormatWriterClass":
        """Import the class that writes this format."""
        return cast("FormatWriterClass", resolve_name(self.writer))


# A format needs a name of its own, like these three, only if other code treats it specially.
EXCEL = FileFormat(
    name="Excel",
    suffixes=(".xlsx",),
    is_text=False,
    first_bytes=rb"PK\x03\x04|\xd0\xcf\x11\xe0",  # .xlsx, which is a zip archive, or .xls
    reader="dqs.tables.formats.excel.reader:read_excel",
    writer="dqs.tables.formats.excel.writer:ExcelWriter",
)
PARQUET = FileFormat(
    name="Parquet",
    suffixes=(".parquet",),
    rare_suffixes=(".pq",),
    is_text=False,
    first_bytes=rb"PAR1\x15",
    reader="dqs.tables.formats.parquet.reader:read_parquet",
    writer="dqs.tables.formats.parquet.writer:ParquetWriter",
)
CSV = FileFormat(
    name="CSV",
    suffixes=(".csv", ".tsv"),
    rare_suffixes=(".tab",),
    is_text=True,
    first_bytes=None,  # it is what a file is taken for when no other format fits
    reader="dqs.tables.formats.csv.reader:read_csv",
    writer="dqs.tables.formats.csv.writer:CsvWriter",
)

FORMATS = (
    EXCEL,
    PARQUET,
    CSV,
    FileFormat(
        name="JSON Lines",
        suffixes=(".jsonl",),
        rare_suffixes=(".ndjson",),
        is_text=True,
        first_bytes=rb'\s*\[?\s*\{\s*"',  # also a JSON array, so that the reader can say it is one
        reader="dqs.tables.formats.jsonl.reader:read_jsonl",
        writer="dqs.tables.formats.jsonl.writer:JsonLinesWriter",
    ),
)


def binary_format_of(start_of_file: bytes) -> FileFormat | None:
    """Recognise a binary format by a file's first bytes. None means that the file may be text."""
    for file_format in FORMATS:
        if not file_format.is_text and file_format.matches(start_of_file):
            return file_format
    return None


def text_format_of(file_name: str, start_of_text: bytes) -> FileFormat:
    """Recognise a text format by the file's name, or else by how its text starts.

    CSV comes last, so that a file in another format is read rightly even if it is named .csv.
    """
    candidates = [entry for entry in FORMATS if entry.is_text and entry is not CSV]
    for file_format in candidates:
        if file_name.endswith(file_format.all_suffixes):
            return file_format
    for file_format in candidates:
        if file_format.matches(start_of_text):
            return file_format
    return CSV


def format_with_suffix(suffix: str) -> FileFormat | None:
    """Find the format that an ending such as `.xlsx` stands for."""
    return next((entry for entry in FORMATS if suffix in entry.all_suffixes), None)
