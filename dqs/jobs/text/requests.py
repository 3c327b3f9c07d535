"""What a job on free text is asked to do. The local jobs and those on Spark take the same."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from dqs.errors import InputError
from dqs.freetext.extraction import Extraction
from dqs.freetext.vectors import Vectorizing
from dqs.jobs.text.term_lists import TermList
from dqs.messages import Message, Option


@dataclass(frozen=True, kw_only=True)
class ExtractRequest:
    """A request to list the terms of texts. `dqs.terms.extract` describes the fields."""

    column: str | None = None
    exclude: TermList | None = None
    kb: str | None = None
    propose: str | None = None
    options: Extraction = field(default_factory=Extraction)
    term_column: str = "Term"
    score_column: str = "Score"
    min_records: int | None = None

    def recorded_options(self) -> dict[str, object]:
        """Give the options that the record of the run keeps."""
        return {"column": self.column, "propose": self.propose, **asdict(self.options)}


@dataclass(frozen=True, kw_only=True)
class LookupRequest:
    """A request to count known terms in texts. `dqs.terms.lookup` describes the fields."""

    column: str | None = None
    terms: TermList | None = None
    kb: str | None = None
    domain: str | None = None
    propose: str | None = None
    case_sensitive: bool = False
    totals: bool = False
    term_column: str = "Term"
    frequency_column: str = "Frequency"
    key: str | None = None
    min_records: int | None = None

    def __post_init__(self) -> None:
        if self.key is not None and self.totals:
            complaint = " writes no line for a row, and so cannot go with "
            raise InputError(Message(Option("totals", True), complaint, Option("key"), "."))

    def recorded_options(self) -> dict[str, object]:
        """Give the options that the record of the run keeps."""
        return {
            "case_sensitive": self.case_sensitive,
            "column": self.column,
            "domain": self.domain,
            "key": self.key,
            "propose": self.propose,
            "totals": self.totals,
        }


@dataclass(frozen=True, kw_only=True)
class VectorRequest:
    """A request to write a folder of vectors. `dqs.vectors.build` describes the fields."""

    folder: Path
    column: str | None = None
    key: str | None = None
    exclude: TermList | None = None
    stop_words: TermList | None = None
    kb: str | None = None
    options: Vectorizing = field(default_factory=Vectorizing)
    overwrite: bool = False

    def recorded_options(self) -> dict[str, object]:
        """Give the options that the record of the run keeps."""
        return {"column": self.column, "key": self.key, **asdict(self.options)}
