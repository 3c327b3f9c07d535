"""Looking up a locale, such as `de_DE`, in Babel's data."""

from functools import cache

from babel import Locale, UnknownLocaleError

from dqs.errors import InputError


@cache
def parsed_locale(name: str) -> Locale:
    """Return Babel's data for the locale of this name."""
    return Locale.parse(name)


def check_locale(name: str | None) -> None:
    """Refuse the name of a locale that Babel does not know."""
    try:
        parsed_locale(name or "en")
    except (UnknownLocaleError, ValueError):
        raise InputError(f"Unknown locale {name!r}.", remedy="Examples: en_US, de_DE.") from None
