"""The layouts that `--format` gives a value."""

import re
from collections.abc import Callable

_WORD = re.compile(r"(?:\b[dlo]['’](?=\w\w))|[\w\u0300-\u036f]+(?:['’]\w+)*")


def _title(text: str) -> str:
    """Unlike `str.title`, which writes `47Th` and `Mary'S`."""
    return _WORD.sub(lambda word: word[0].capitalize(), text.lower())


FORMATS: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "title": _title,
}
