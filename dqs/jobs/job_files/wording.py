"""Speaking of a job's options as a job file has them, since its user has no flag to give."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields

from dqs.errors import DqsError
from dqs.jobs.job_files.layout import KEYS_IN_SECTIONS, STEPS, key_of
from dqs.messages import Command, Option, Wording, worded

_KEYS = {
    **{field.name: key_of(field.name) for kind in STEPS.values() for field in fields(kind)},
    **KEYS_IN_SECTIONS,
    "location": "location",
    "output": "output.location",
}
_KEYS.pop("full", None)  # it is given for one run


class JobFileWording:
    """Keys of the file, such as `output.overwrite = true`. All else is in the words of a face."""

    def __init__(self, face: Wording) -> None:
        self._face = face

    def offers(self, part: Option | Command) -> bool:
        return self._face.offers(part)

    def words_for(self, part: Option | Command) -> str:
        if isinstance(part, Command) or part.name not in _KEYS:
            return self._face.words_for(part)
        if part.value is None:
            return f"`{_KEYS[part.name]}`"
        is_number = isinstance(part.value, str) and part.value.isdigit()
        return f"`{_KEYS[part.name]} = {part.value if is_number else json.dumps(part.value)}`"


@contextmanager
def wording_errors(wording: Wording) -> Iterator[None]:
    """Put any error of this block into these words, before a face puts it into its own."""
    try:
        yield
    except DqsError as error:
        error.cause = worded(error.cause, wording)
        error.remedy = error.remedy and worded(error.remedy, wording)
        error.problems = tuple(worded(problem, wording) for problem in error.problems)
        error.args = ("\n  ".join([error.message, *error.problems]),)
        raise
