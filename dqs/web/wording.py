"""How the service speaks of options and commands in a message. Its users have no command line."""

from dqs.messages import Command, Option, worded

# What the pages call the choices that they offer.
_FIELDS = {
    "sheet": "Sheet",
    "header_row": "Header row",
    "encoding": "Encoding",
    "delimiter": "Delimiter",
    "quotes": "Quotes",
}
_BUTTONS = {"kb publish": "Publish"}


class ServiceWording:
    """The names of fields and buttons. A remedy that needs a terminal is left out."""

    def offers(self, part: Option | Command) -> bool:
        if isinstance(part, Option):
            return part.name in _FIELDS
        return part.words in _BUTTONS

    def words_for(self, part: Option | Command) -> str:
        if isinstance(part, Command):
            return f"“{_BUTTONS.get(part.words, part.words)}”"
        label = _FIELDS.get(part.name, part.name.replace("_", " ").strip())
        if isinstance(part.value, str):
            return f"“{label}: {part.value}”"
        return f"“{label}: no”" if part.value is False else f"“{label}”"


def for_service(text: str) -> str:
    """A message as the API and the pages show it."""
    return worded(text, ServiceWording())
