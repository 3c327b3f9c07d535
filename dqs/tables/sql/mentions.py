"""Finding a name in SQL text.

The text is searched, not parsed. A name counts wherever it stands, even in a string, since a string
may be run as SQL. This works for any dialect, and a doubt leads to a refusal, not to lost rows.
The one exception is a quoted word that is clearly a value, as in `WHERE status = 'clean'`.
"""

import re
import unicodedata
from functools import lru_cache

from dqs.tables.sql.names import split_name

# A qualifier has no quote in it, so that a stray one in a string cannot be taken for its start.
_QUALIFIER = r'(?:"[^"\n]+"|`[^`\n]+`|\[[^\[\]\n]+\]|[\w$#@]*)\.'
_OPENING = r'["`\[]?'
_CLOSING = r'["`\]]?'
# A value is one word, so that the code between two strings cannot be taken for one.
_VALUE = r"n?'[\w%-]*'(?!')"
_CONDITION = r"(?:where|and|or|on|when|having)\s+[\w.\"`\[\]()]++\s*"
_COMPARED = rf"(?:=|<>|!=|(?:not\s+)?i?like)\s*{_VALUE}"
_LISTED = rf"(?:not\s+)?in\s*\((?:\s*{_VALUE}\s*,?)+\)"
_CLEAR_VALUES = re.compile(
    rf"\b{_CONDITION}(?:{_COMPARED}|{_LISTED})|\b(?:when|then|else)\s+{_VALUE}"
)


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """Remove differences of case, accents and width, since a server's collation may ignore them."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def qualifiers(text: str, name: str) -> list[list[str]]:
    """Find each mention of a name, and list the parts that are joined to its front by dots.

    So `crm.dbo.Orders` gives `crm` and `dbo`. A part is empty if it is left out, as in
    `crm..Orders`, or if it cannot be made out.
    """
    if not _may_hold(text, name):
        return []
    pattern = rf"(?<![\w$#@])(as +)?((?:{_QUALIFIER}){{0,3}}){_OPENING}{_name_pattern(name)}"
    code = _CLEAR_VALUES.sub(_without_values, folded(text))
    return [
        split_name(chain)[:-1]
        for after_as, chain in re.findall(pattern, code)
        if chain or not after_as  # what follows AS is a new name
    ]


def has_word(text: str, name: str) -> bool:
    """Whether the name stands anywhere in the text as a whole word."""
    return _may_hold(text, name) and bool(re.search(_name_pattern(name), folded(text)))


def stands_alone(text: str, name: str) -> bool:
    """Whether the name stands anywhere but in front of a dot and another name."""
    return bool(re.search(rf'{_name_pattern(name)}(?!{_CLOSING}\.[\w"`\[])', folded(text)))


def _without_values(condition: re.Match[str]) -> str:
    return re.sub(_VALUE, "''", condition[0])


def _name_pattern(name: str) -> str:
    """Make a pattern for a name. A quote in it may be doubled, as it is inside quotes."""
    letters = (re.escape(letter) + ("+" if letter in "\"'`]" else "") for letter in folded(name))
    return rf"(?<!\w){''.join(letters)}(?!\w)"


def _may_hold(text: str, name: str) -> bool:
    """Test quickly whether the text can hold the name, to avoid compiling thousands of patterns."""
    return re.split("[\"'`\\]]", folded(name))[0] in folded(text)
