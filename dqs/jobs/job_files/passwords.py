"""Taking the passwords out of a job that is saved, and leaving variables in their places."""

import re
import secrets
from collections.abc import Collection
from itertools import count

from dqs.jobs.job_files.variables import escaped
from dqs.system.urls import hide_passwords, is_url, secrets_in

_VARIABLE_NAME = "DQS_PASSWORD"
# Drivers have names of their own, such as `password2` and `passphrase`. A file's name is no secret.
_SECRET_OPTION = re.compile(r"(?i)(pass|pwd|secret|token|credential|api_?key)(?!.*(file|path)$)")
# The parts of a query that hold free text. They are found together, since each may hold a quote.
_SQL_TEXT = re.compile(
    r"""(?P<quote>['"]) (?P<string>(?:(?!(?P=quote)).|(?P=quote){2})*) (?P=quote)
    | (?P<tag>\$\w*\$) (?P<dollar_quoted>.*?) (?P=tag)
    | /\* (?P<comment>.+?) \*/
    | (?P<line_comment>--[^\n]*)""",
    re.VERBOSE | re.DOTALL,
)
_ODBC_PASSWORD = re.compile(
    r"(?i)(?P<name>(?:^|;)\s*(?:pwd|password))\s*=\s*"
    r"(?:\{(?P<braced>(?:[^}]|\}\})*)\}|(?P<bare>[^;]+))"
)


class Passwords:
    """Swaps each password for a mark, which `written` at last turns into a variable.

    A mark is only letters and digits, so it passes unchanged through the encoding of a URL.
    `variables` says what each variable must hold.
    """

    def __init__(self, taken_names: Collection[str]) -> None:
        numbered = (f"{_VARIABLE_NAME}_{n}" if n > 1 else _VARIABLE_NAME for n in count(1))
        self._free_names = (name for name in numbered if name not in taken_names)
        self._marks_by_secret: dict[str, str] = {}
        self._names_by_mark: dict[str, str] = {}
        self.variables: dict[str, str] = {}

    def out_of_location(self, location: str) -> str:
        """Take the passwords out of a URL: the user's own, and those among its options."""
        if not is_url(location):
            return location
        import sqlalchemy as sa  # it is slow to load

        from dqs.system import databases

        server = databases.shown(databases.parse_url(location))
        url = original = sa.make_url(location)
        if url.password:
            url = url.set(password=self._mark(url.password, f"the password for {server}"))
        for option, values in original.normalized_query.items():
            hidden = [self._out_of_option(option, value, server) for value in values]
            if hidden != list(values):
                url = url.update_query_pairs([(option, value) for value in hidden])
        return location if url == original else url.render_as_string(hide_password=False)

    def out_of_query(self, query: str) -> str:
        """Take out each string that connects to another server with a password, as for dblink.

        A password in a comment is not needed again, and is only hidden.
        """
        return _SQL_TEXT.sub(self._out_of_sql_text, query)

    def written(self, text: str) -> str:
        """Write a text as it stands in the file."""
        text = escaped(text)
        for mark, name in self._names_by_mark.items():
            text = text.replace(mark, f"${{{name}}}")
        return text

    def _out_of_sql_text(self, part: re.Match[str]) -> str:
        if part["comment"]:
            return f"/*{hide_passwords(part['comment'])}*/"
        if part["line_comment"]:
            return hide_passwords(part["line_comment"])
        text = part["string"] or part["dollar_quoted"] or ""
        if is_url(text) and hide_passwords(text) != text:
            quote = part["quote"] or "'"  # after a dollar sign, a variable would be read as $${
            return f"{quote}{self._mark(text, 'a connection string in the query')}{quote}"
        if part["tag"]:  # it may be a query of its own
            return f"{part['tag']}{self.out_of_query(text)}{part['tag']}"
        return part[0]

    def _out_of_option(self, option: str, value: str, server: str) -> str:
        if value and _SECRET_OPTION.search(option):
            return self._mark(value, f"the {option} for {server}")

        def hidden(password: re.Match[str]) -> str:
            secret = password["bare"] or password["braced"].replace("}}", "}")
            return f"{password['name']}={self._mark(secret, f'the password for {server}')}"

        if hide_passwords(value) == value:
            return value
        if option == "odbc_connect" and not secrets_in(_ODBC_PASSWORD.sub("", value)):
            return _ODBC_PASSWORD.sub(hidden, value)
        # Where a password ends in some driver's own syntax is not known, so all of it is left out.
        return self._mark(value, f"the whole option {option} for {server}")

    def _mark(self, secret: str, meaning: str) -> str:
        if secret not in self._marks_by_secret:
            mark, name = secrets.token_hex(), next(self._free_names)
            self._marks_by_secret[secret] = mark
            self._names_by_mark[mark] = name
            self.variables[name] = meaning
        return self._marks_by_secret[secret]
