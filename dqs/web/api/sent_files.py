"""What the routes share that read a file sent as the body, and preview what it would do."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Self

from fastapi import Depends, Request
from pydantic import Field

from dqs.errors import DqsError, InputError, NotFoundError, counted, quoted
from dqs.jobs.knowledge.importing import ImportPreview
from dqs.jobs.projects.records import stored_name
from dqs.messages import Wording, worded
from dqs.tables.places import Source
from dqs.tables.reading import sheet_names
from dqs.web.api.answers import Answer
from dqs.web.dependencies import CurrentCaller
from dqs.web.file_bodies import FileName, refuse_form
from dqs.web.reading_options import ReadingOptions

_MOST_PROBLEMS = 20

ColumnLister = Callable[[Source], Sequence[str]]


class FileOptions(ReadingOptions):
    """How to read a file, and its name, whose ending tells its format."""

    name: FileName = "the list"

    def for_job(self) -> dict[str, Any]:
        """Return the options that a subclass adds, which its job takes beside the source."""
        return self.model_dump(exclude=set(FileOptions.model_fields))


class MappedFileOptions(FileOptions):
    """Each `map` is `COLUMN=DOMAIN`."""

    map: list[str] = Field(default_factory=list)

    def mapping(self) -> dict[str, str]:
        """Return the domain of each column. One with nothing after its `=` is left out."""
        mapping: dict[str, str] = {}
        for pair in self.map:
            column, equals, domain = pair.rpartition("=")
            if not equals:
                raise InputError(f"{quoted(pair)} is not COLUMN=DOMAIN.")
            if domain and mapping.setdefault(column, domain) != domain:
                raise InputError(f"The column {quoted(column)} is chosen twice.")
        return mapping

    def for_job(self) -> dict[str, Any]:
        """Return the job's options, with `map` as a dictionary."""
        return super().for_job() | {"map": self.mapping()}


class Preview(Answer):
    """What a file would do. With any `problems`, of which the first are listed, it does nothing.

    `heading` has the columns that can be chosen, and `first_rows` the start of what would be done.
    """

    summary: str = ""
    sheets: Sequence[str] = ()
    heading: Sequence[str] = ()
    first_rows: Sequence[Sequence[str]] = ()
    rows: int = 0
    added: int = 0
    problems: Sequence[str] = ()
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, preview: ImportPreview, noun: str, wording: Wording) -> Self:
        """Say what an import would do. `noun` is what it adds."""
        return cls(
            summary=f"{counted(preview.rows, 'row')} would add {counted(preview.added, noun)}.",
            heading=preview.heading,
            first_rows=preview.first_rows,
            rows=preview.rows,
            added=preview.added,
            problems=[worded(problem, wording) for problem in preview.problems[:_MOST_PROBLEMS]],
            notes=[worded(note, wording) for note in preview.notes],
        )

    @classmethod
    def of_error(cls, error: DqsError, wording: Wording) -> Self:
        """Say why a file cannot be used."""
        problems = [error.message, *error.problems[:_MOST_PROBLEMS]]
        return cls(problems=[worded(problem, wording) for problem in problems])


@dataclass(frozen=True)
class SentFile:
    """The body of a request, with the wording in which its sender is answered."""

    content: bytes
    wording: Wording

    @contextmanager
    def as_source(self, options: FileOptions) -> Iterator[Source]:
        """Keep the body on disk while it is read. Of its name, only the ending is used there."""
        reading = options.model_dump(include=set(ReadingOptions.model_fields))
        with TemporaryDirectory(prefix="dqs-list-") as folder:
            path = Path(folder, stored_name(options.name))
            path.write_bytes(self.content)
            yield Source(str(path), label=options.name, **reading)

    def preview(
        self,
        options: FileOptions,
        describe: Callable[[Source], Preview],
        columns: ColumnLister | None = None,
    ) -> Preview:
        """Preview the file. If that fails, its sheets and `columns` still help to choose others."""
        choices: dict[str, Sequence[str]] = {}
        try:
            with self.as_source(options) as source:
                choices["sheets"] = sheet_names(source)
                if columns:
                    choices["heading"] = columns(source)
                answer = describe(source)
        except (InputError, NotFoundError) as error:
            answer = Preview.of_error(error, self.wording)
        return answer.model_copy(update=choices)


async def _sent_file(request: Request, caller: CurrentCaller) -> SentFile:
    refuse_form(request)
    return SentFile(await request.body(), caller.wording)


Sent = Annotated[SentFile, Depends(_sent_file)]
