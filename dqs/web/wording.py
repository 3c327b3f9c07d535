"""How the service words the options and commands in a message. Its users have no command line.

A steward is told of fields and buttons, and a program of JSON keys and routes. A remedy that names
anything which is not in the tables below is left out.
"""

import json

from dqs.messages import Command, Message, Option
from dqs.web.reading_options import DELIMITERS, QUOTE_CHOICES

# The labels of the pages' fields, by the option that each one sets.
_PAGE_FIELDS = {
    "sheet": "Sheet",
    "header_row": "Header row",
    "encoding": "Encoding",
    "delimiter": "Delimiter",
    "quotes": "Quote marks",
    "header": "The first row is a header",
    "leading": "Leading values",
    "synonyms": "Synonyms",
    "term": "Terms",
    "replacement": "Replacements",
    "unknown": "Values outside its list",
    "keep_case": "Keep the case of cells",
    "type": "Type",
    "locale": "Locale",
    "region": "Region",
    "scheme": "Scheme",
    "data_only": "Only the cleansed values",
    "fill": "Fill blanks from composite domains",
    "propose": "Queue new values and suggestions for review",
    "key": "Id column",
    "on": "Compare as",
}
_PAGE_ACTIONS = {
    "kb create": "the form “New knowledge base”",
    "kb publish": "“Publish”",
    "relation remove": "“Remove”",
    "rewrite remove": "“Remove”",
    "rule remove": "“Remove”",
    "runs list": "the page “Runs”",
    "review list": "the page “Review”",
    "review undo": "“Undo”",
    "value add": "“Add values”",
    "value lead": "“Make it lead its group”",
    "value list": "the list of values",
    "value mark": "“Change kind”",
    "value merge": "“Merge”",
    "value remove": "“Remove”",
    "value rename": "“Rename”",
}

# The options that a request can set, under the same name.
_API_KEYS = frozenset(
    {
        *_PAGE_FIELDS,
        "case_sensitive",
        "domain",
        "exclude",
        "kb",
        "map",
        "max_length",
        "target",
        "terms",
        "threshold",
    }
)
_BYTE_ORDER_MARK = Option("to_encoding", "utf-8-sig")
# {kb} stands for the command's first argument.
_API_ACTIONS = {
    "kb create": "`POST /kbs`",
    "kb list": "`GET /kbs`",
    "kb publish": "`POST /kbs/{kb}/publish`",
    "relation remove": "`remove-relations`",
    "rewrite remove": "`remove-rewrite`",
    "rule remove": "`remove-rule`",
    "runs list": "`GET /runs`",
    "review list": "`GET /kbs/{kb}/candidates`",
    "review undo": "`POST /kbs/{kb}/decisions/undo`",
    "value add": "the action `add`",
    "value lead": "the action `lead`",
    "value list": "the list of values",
    "value mark": "`mark-values`",
    "value merge": "the action `merge`",
    "value rename": "`rename-value`",
    "value remove": "the action `remove`",
}

# Settings of a domain that an explanation names in the middle of a sentence.
_SETTINGS = {
    "auto_correct": "the threshold for corrections",
    "suggest": "the threshold for suggestions",
}


class PageWording:
    """Names the fields and buttons that a steward sees in a browser."""

    def offers(self, part: Option | Command) -> bool:
        if isinstance(part, Option):
            return part.name in _PAGE_FIELDS
        return part.words in _PAGE_ACTIONS

    def words_for(self, part: Option | Command) -> str:
        if isinstance(part, Command):
            return _PAGE_ACTIONS.get(part.words, f"“{part.words}”")
        if part.name not in _PAGE_FIELDS:
            return _name_of_missing_option(part)
        label = _PAGE_FIELDS[part.name]
        choice = _choice_in_field(part)
        return f"“{label}: {choice}”" if choice else f"“{label}”"


class ApiWording:
    """Names the JSON keys and the routes that a program uses."""

    def offers(self, part: Option | Command) -> bool:
        if isinstance(part, Option):
            return part.name in _API_KEYS or part == _BYTE_ORDER_MARK
        return part.words in _API_ACTIONS

    def words_for(self, part: Option | Command) -> str:
        if isinstance(part, Command):
            kb = part.arguments[0] if part.arguments else "KB"
            return _API_ACTIONS.get(part.words, f"“{part.words}”").format(kb=kb)
        if part == _BYTE_ORDER_MARK:
            return '`"bom": true`'
        if part.name not in _API_KEYS:
            return _name_of_missing_option(part)
        if part.value is None:
            return f"`{part.name}`"
        return f'`"{part.name}": {json.dumps(_unquoted(part.value), ensure_ascii=False)}`'


PAGES = PageWording()
API = ApiWording()


def names_a_field(text: str) -> bool:
    """Tell whether a message names one of the pages' fields, so that a page can say where it is."""
    if not isinstance(text, Message):
        return False
    return any(
        names_a_field(part) if isinstance(part, str) else _is_field(part) for part in text.parts
    )


def _is_field(part: Option | Command) -> bool:
    return isinstance(part, Option) and part.name in _PAGE_FIELDS


def _choice_in_field(option: Option) -> str | None:
    """Give the text that a field shows for the option's value. A ticked box shows none."""
    if option.name == "quotes" and isinstance(option.value, bool):
        return QUOTE_CHOICES[option.value]
    if option == Option("keep_case", False):
        return "off"
    if not isinstance(option.value, str):
        return None
    value = str(_unquoted(option.value))
    return DELIMITERS.get(value, value) if option.name == "delimiter" else value


def _unquoted(value: str | int) -> str | int:
    """Drop the quotes that a shell needs around a value such as `';'`."""
    if isinstance(value, str) and len(value) > 2 and value[0] == value[-1] == "'":
        return value[1:-1]
    return value


def _name_of_missing_option(option: Option) -> str:
    """Name an option that the service lacks. A message's cause may mention one."""
    if option.name in _SETTINGS:
        return _SETTINGS[option.name]
    name = option.name.replace("_", " ").strip()
    return f"“{name}: {option.value}”" if isinstance(option.value, str) else f"“{name}”"
