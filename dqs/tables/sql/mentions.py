"""Finding a name in SQL text.

The text is searched and not parsed. A name counts wherever it stands, also in a string, which
may be run as SQL. So any dialect is covered, and doubt ends in a refusal and not in lost rows.
The one exception is a quoted word that is plainly a value, as in `WHERE status = 'clean'`.
"""

import re
import unicodedata
from functools import lru_cache

from dqs.tables.sql.names import split_name

# A qualifier has no quote in it, so that a stray one in a string cannot be taken for its start.
_QUALIFIER = r'(?:"[^"\n]+"|`[^`\n]+`|\[[^\[\]\n]+\]|[\w$#@]*)\.'
_OPENING, _CLOSING = r'["`\[]?', r'["`\]]?'
# A value is one word, so that the code between two strings cannot be taken for one.
_VALUE = r"n?'[\w%-]*'(?!')"
_CONDITION = r"(?:where|and|or|on|when|having)\s+[\w.\"`\[\]()]++\s*"
_COMPARED = rf"(?:=|<>|!=|(?:not\s+)?i?like)\s*{_VALUE}"
_LISTED = rf"(?:not\s+)?in\s*\((?:\s*{_VALUE}\s*,?)+\)"
_PLAIN_VALUES = re.compile(
    rf"\b{_CONDITION}(?:{_COMPARED}|{_LISTED})|\b(?:when|then|else)\s+{_VALUE}"
)


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """Without case, accents or width, any of which a server's collation may ignore."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def qualifiers(text: str, name: str) -> list[list[str]]:
    """For each place where the name stands, the parts that are joined to its front by dots.

    A part is empty where it is left out, as in `crm..Orders`, or cannot be made out.
    """
    if not _may_hold(text, name):
        return []
    pattern = rf"(?<![\w$#@])(as +)?((?:{_QUALIFIER}){{0,3}}){_OPENING}{_word(name)}"
    code = _PLAIN_VALUES.sub(_without_values, folded(text))
    return [
        split_name(chain)[:-1]
        for after_as, chain in re.findall(pattern, code)
        if chain or not after_as  # what follows AS is a new name
    ]


def has_word(text: str, name: str) -> bool:
    return _may_hold(text, name) and bool(re.search(_word(name), folded(text)))


def stands_alone(text: str, name: str) -> bool:
    """Whether the name stands anywhere but in front of a dot and another name."""
    return bool(re.search(rf'{_word(name)}(?!{_CLOSING}\.[\w"`\[])', folded(text)))


def _without_values(condition: re.Match[str]) -> str:
    return re.sub(_VALUE, "''", condition[0])


def _word(name: str) -> str:
    """A pattern for the name, whose quotes are doubled inside quotes."""
    letters = (re.escape(c) + ("+" if c in "\"'`]" else "") for c in folded(name))
    return rf"(?<!\w){''.join(letters)}(?!\w)"


def _may_hold(text: str, name: str) -> bool:
    """A quick test that spares a pattern for each of a database's thousands of names."""
    return re.split("[\"'`\\]]", folded(name))[0] in folded(text)
