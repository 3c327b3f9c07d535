"""How an uploaded file is read, where a request or the page's form says so."""

import re
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field, field_validator

from dqs.tables.files.code_pages import CODE_PAGES
from dqs.tables.places import Source

_UNICODE = dict.fromkeys(["utf-8", "utf-16-le", "utf-16-be"], "Unicode")
_UNDETECTED = {
    "cp852": "Central European, DOS",
    "cp866": "Cyrillic, DOS",
    "iso8859-2": "Central European, ISO",
    "koi8-r": "Cyrillic, KOI8",
}
_LABELS = _UNICODE | CODE_PAGES | _UNDETECTED
ENCODINGS = {name: f"{label} ({name})" for name, label in _LABELS.items()}
DELIMITERS = {",": "Comma", ";": "Semicolon", "tab": "Tab", "|": "Bar", ":": "Colon", " ": "Space"}

# Messages are the command line's. This is what each option that they name is in the pages.
_IN_THE_PAGES = {
    "--sheet": "the field Sheet",
    "--header-row": "the field Header row",
    "--encoding": "the field Encoding",
    "--delimiter": "the field Delimiter",
    "--no-quotes": "“Ordinary text” in the field Quote marks",
    "--quotes": "“Enclose cells” in the field Quote marks",
    "--data-only": "“Only the cleansed values”, below the columns",
}


class ReadingOptions(BaseModel):
    """Each is detected unless it is given."""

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

    def applied_to(self, source: Source) -> Source:
        options = {name: getattr(self, name) for name in ReadingOptions.model_fields}
        return replace(source, **options)


def form_fields(source: Source) -> dict[str, Any]:
    """The options given for a source, as a form or a link passes them on."""
    options = {name: getattr(source, name) for name in ReadingOptions.model_fields}
    return {name: value for name, value in options.items() if value is not None}


def option_hints(message: str) -> list[str]:
    """Tell a steward where the pages have each option that a message names."""
    options = dict.fromkeys(re.findall(r"--[a-z-]+", message))
    return [f"Here, {name} is {_IN_THE_PAGES[name]}." for name in options if name in _IN_THE_PAGES]
