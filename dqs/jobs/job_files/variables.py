"""`${NAME}` in a job file, which reads the environment. `$${` stands for a literal `${`."""

import os
import re
from urllib.parse import quote

from dqs.errors import InputError
from dqs.jobs.faults import Faults
from dqs.system.urls import is_url

VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SPECIAL = re.compile(rf"\$\$\{{|{VARIABLE.pattern}|\$\{{")

# Each of these matches the part of a URL that stands before a variable.
_BEFORE_USER = re.compile(r"[\w+]+://[^/@:]*")
_BEFORE_PASSWORD = re.compile(r"[\w+]+://[^/:]*:[^/@]*")
_BEFORE_OPTION_VALUE = re.compile(r"[\w+]+://.*[?&][\w+%]+=[^&]*")
_BEFORE_ODBC_PASSWORD = re.compile(
    r"(?i).*[?&]odbc_connect=[^&]*(pwd|password)(=|%3D)(?P<brace>\{|%7B)?"
)


def escaped(text: str) -> str:
    """Write a text so that expanding it gives the same text back."""
    return text.replace("${", "$${")


def expanded(text: str, faults: Faults) -> str:
    """Put each variable's value in its place. One that is not set is noted as a fault."""
    result = ""
    position = 0
    for special in _SPECIAL.finditer(text):
        result += text[position : special.start()]
        position = special.end()
        name = special[1]
        if special[0] == "$${":
            result += "${"
        elif name is None:
            remedy = "Write ${NAME}, or $${ for the characters themselves."
            faults.add(InputError("A ${ starts no variable.", remedy=remedy))
        elif name in os.environ:
            result += _fitted(os.environ[name], before=result, after=text[position:])
        else:
            faults.add(InputError(f"The environment variable {name} is not set."))
    return result + text[position:]


def _fitted(value: str, *, before: str, after: str) -> str:
    """Encode a value that stands inside a URL, so that an @, a / or a % in it is only itself."""
    if not is_url(before):
        return value
    raw = os.fsencode(value)
    if odbc := _BEFORE_ODBC_PASSWORD.fullmatch(before):
        raw = raw.replace(b"}", b"}}")  # in ODBC's braces, a semicolon ends nothing
        return quote(raw if odbc["brace"] else b"{" + raw + b"}", safe="")
    is_before_host = re.match(r"[^/?]*@", after)
    if is_before_host and _BEFORE_USER.fullmatch(before):
        return quote(raw, safe=":")  # one variable may hold `user:password`
    if is_before_host and _BEFORE_PASSWORD.fullmatch(before):
        return quote(raw, safe="")
    return quote(raw, safe="") if _BEFORE_OPTION_VALUE.fullmatch(before) else value
