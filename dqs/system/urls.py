"""Telling a database URL from a path, and keeping its password out of what is shown."""

import re

_SECRET_NAME = r"(?:password|passwd|pwd|secret|token)"

# This also matches a URL with a slash too few or with no scheme, and a driver's connection string.
# If one of those were taken for a path, an error would show its password as the name of a file.
_URL = re.compile(
    r"[a-z][\w+]+:(?:/|[^/\\]*@)|.*://|(?:.*[;\s])?(?:password|passwd|pwd)\s*=",
    re.IGNORECASE | re.DOTALL,
)
# Matches the password before the @ of a URL. Each group holds the text that leads up to it.
_URL_PASSWORD = re.compile(
    r"""(://?[^:/\s]*:)\S*(?=@)  # after a scheme and a user
    | (://[^:/@\s]*:)(?!\d+[/:])[^@\n]*(?=@)  # with a space in it, which is no port
    | (\b\w\w+:)[^\s/\\]+(?=@)  # with no scheme before it
    """,
    re.VERBOSE,
)
# Matches an option such as `PWD=...`, whose value may be in braces, in quotes or bare.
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
_BARE_SECRET_IN_STRING = re.compile(rf"(?i)(;\s*{_SECRET_NAME}\s*=\s*)[^\s{{\"';][^;\n]*")
# In a URL an & or a space ends a value, and a semicolon does not.
_SECRET_IN_URL = re.compile(rf"(?i)([?&]\w*{_SECRET_NAME}=)[^&\s]+")


def is_url(location: str) -> bool:
    """Whether a location is meant as a database and not as a file, even if it is mistyped."""
    return bool(_URL.match(location))


def hide_passwords(text: str) -> str:
    """Replace each password in a text with `***`, in URLs and in connection strings."""
    text = _BARE_SECRET_IN_STRING.sub(r"\1***", text)
    text = _SECRET_OPTION.sub(r"\g<name>***", text)
    text = _SECRET_IN_URL.sub(r"\1***", text)
    return _URL_PASSWORD.sub(r"\1\2\3***", text)


def names_secret(option: str) -> bool:
    """Whether an option of this name, such as `sslpassword`, holds a secret."""
    return bool(re.search(rf"(?i){_SECRET_NAME}$", option))


def secrets_in(text: str) -> list[str]:
    """List the passwords in a connection string. A quoted one is listed with and without quotes."""
    secrets = []
    for match in _SECRET_OPTION.finditer(f"{text};"):
        value = match["value"]
        secrets.append(value)
        if value.startswith(("{", '"', "'")):
            closing_mark = value[-1]  # inside the quotes it is written twice
            secrets.append(value[1:-1].replace(closing_mark * 2, closing_mark))
    return secrets
