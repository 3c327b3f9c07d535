"""Telling a database URL from a path, and keeping its password out of what is shown."""

import re

# Also one with a slash too few or no scheme, whose password would be shown as a file's name.
_URL = re.compile(r"[a-z][\w+]+:(?:/|[^/\\]*@)|.*://", re.IGNORECASE)
_PASSWORD = re.compile(r"(?i)(://?[^:/\s]*:)\S*(?=@)|((?:password|passwd|pwd)(?:=|%3D))[^&;\s]+")


def is_url(location: str) -> bool:
    return bool(_URL.match(location))


def hide_passwords(text: str) -> str:
    return _PASSWORD.sub(r"\1\2***", text)
