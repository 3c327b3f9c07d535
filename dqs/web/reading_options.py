"""The options that say how to read an uploaded file, as a request or the page's form gives them."""

from typing import Annotated

from pydantic import BaseModel, Field, field_validator

from dqs.jobs.projects.records import Reading
from dqs.tables.files.code_pages import CODE_PAGES

_UNICODE = dict.fromkeys(["utf-8", "utf-16-le", "utf-16-be"], "Unicode")
_NEVER_DETECTED = {
    "cp852": "Central European, DOS",
    "cp866": "Cyrillic, DOS",
    "iso8859-2": "Central European, ISO",
    "koi8-r": "Cyrillic, KOI8",
}
_LABELS = _UNICODE | CODE_PAGES | _NEVER_DETECTED
ENCODINGS = {name: f"{label} ({name})" for name, label in _LABELS.items()}
DELIMITERS = {",": "Comma", ";": "Semicolon", "tab": "Tab", "|": "Bar", ":": "Colon", " ": "Space"}
QUOTE_CHOICES = {True: "Enclose cells", False: "Ordinary text"}
# What the form's lists offer: for each option, its values and their labels.
CHOICES = {"encoding": ENCODINGS, "delimiter": DELIMITERS, "quotes": QUOTE_CHOICES}


class ReadingOptions(BaseModel):
    """How to read a file. Each option is detected unless it is given."""

    sheet: str | None = None
    header_row: Annotated[int | None, Field(ge=1, le=9999)] = None
    encoding: str | None = None
    delimiter: str | None = None
    quotes: bool | None = None

    @field_validator("sheet", "header_row", "encoding", "delimiter", "quotes", mode="before")
    @classmethod
    def _none_if_blank(cls, value: object) -> object:
        """A form sends a field that was left alone as empty text."""
        return None if value == "" else value

    def as_reading(self) -> Reading:
        """Return these options as a project keeps them."""
        return Reading(**{name: getattr(self, name) for name in ReadingOptions.model_fields})
