"""Telling a database URL from a path, and keeping its password out of what is shown."""

import re

_SECRET_NAME = r"(?:password|passwd|pwd|secret|token)"
# Also one with a slash too few or no scheme, or a driver's connection string, whose password would
# be shown as a file's name.
_URL = re.compile(
    r"[a-z][\w+]+:(?:/|[^/\\]*@)|.*://|(?:.*[;\s])?(?:password|passwd|pwd)\s*=",
    re.IGNORECASE | re.DOTALL,
)
_URL_PASSWORD = re.compile(
    r"""(://?[^:/\s]*:)\S*(?=@)
    | (://[^:/@\s]*:)(?!\d+[/:])[^@\n]*(?=@)  # with a space in it, which is no port
    | (\b\w\w+:)[^\s/\\]+(?=@)  # with no scheme before it
    """,
    re.VERBOSE,
)
_SECRET_OPTION = re.compile(
    rf"""(?P<name>{_SECRET_NAME}(?:\s|\+|%20)*(?:=|%3D)\s*)
    (?P<value>
        (?:\{{|%7B) (?:\}}\}}|%7D%7D|(?!\}}|%7D).)* [^;&\s]*  # ODBC's braces, doubled inside
        | "(?:""|[^"])*"? | '(?:\\.|''|[^'])*'?
        | [^;&\n]+(?=;) | [^;&\s]+
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# In a connection string only a semicolon ends a value, and a space or an & does not.
_PLAIN_SECRET_IN_STRING = re.compile(rf"(?i)(;\s*{_SECRET_NAME}\s*=\s*)[^\s{{\"';][^;\n]*")
# In a URL it is the other way round.
_SECRET_IN_URL = re.compile(rf"(?i)([?&]\w*{_SECRET_NAME}=)[^&\s]+")


def is_url(location: str) -> bool:
    return bool(_URL.match(location))


def hide_passwords(text: str) -> str:
    text = _PLAIN_SECRET_IN_STRING.sub(r"\1***", text)
    text = _SECRET_OPTION.sub(r"\g<name>***", text)
    text = _SECRET_IN_URL.sub(r"\1***", text)
    return _URL_PASSWORD.sub(r"\1\2\3***", text)


def names_secret(option: str) -> bool:
    """Whether an option of this name, such as `sslpassword`, holds a secret."""
    return bool(re.search(rf"(?i){_SECRET_NAME}$", option))


def secrets_in(text: str) -> list[str]:
    """The passwords in a connection string, as they are written and without their quotes."""
    secrets = []
    for match in _SECRET_OPTION.finditer(f"{text};"):
        secrets.append(value := match["value"])
        if value[0] in "{\"'":
            secrets.append(value[1:-1].replace(value[-1] * 2, value[-1]))
    return secrets
