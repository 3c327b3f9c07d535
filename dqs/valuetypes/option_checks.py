"""Checks of the options that several value types share."""

from collections.abc import Collection, Sequence

from dqs.errors import InputError, not_found, quoted
from dqs.messages import Message, Option, Remedy
from dqs.valuetypes.protocol import TypeOptions

_MOST_LISTED_REGIONS = 5


def check_format(type_name: str, options: TypeOptions, formats: Sequence[str]) -> None:
    """Refuse a format that is not one of those that the type writes."""
    if options.format is None or options.format in formats:
        return
    if not formats:
        raise option_not_taken(type_name, "format", options.format)
    raise InputError(not_found("format", options.format, formats, f"the type {type_name}").cause)


def check_no_locale(type_name: str, options: TypeOptions) -> None:
    """Refuse a locale, which a user might expect to do the work of a region."""
    if options.locale is not None:
        raise option_not_taken(type_name, "locale", options.locale)


def option_not_taken(type_name: str, option: str, value: str) -> InputError:
    """Build the error for an option that is set, though the type has no use for it."""
    return InputError(
        Message(f"The type {type_name} takes no ", Option(option), f", but has {quoted(value)}."),
        remedy=Remedy("Leave it out or reset it, or choose another ", Option("type"), "."),
    )


def check_region(region: str, regions: Collection[str], subject: str) -> None:
    """Refuse a region that is not one of these. `subject` is what they are the regions of."""
    if region in regions:
        return
    cause = f"No {subject} are known for the region {quoted(region)}."
    if (meant := _code_of_country(region)) in regions:
        raise InputError(f"{cause} Did you mean {meant!r}?")
    if len(regions) <= _MOST_LISTED_REGIONS:
        raise InputError(cause, remedy=f"Choose {' or '.join(regions)}.")
    raise InputError(cause, remedy="Give a country's two-letter code, such as US or GB.")


def _code_of_country(name: str) -> str | None:
    """Find the two-letter code for a name such as `UK`, `DEU`, `GERMANY` or `EN_US`."""
    from babel.core import Locale, get_global  # slow to load, and needed only for an error

    codes = {country.upper(): code for code, country in Locale("en").territories.items()}
    codes |= {alias: current[0] for alias, current in get_global("territory_aliases").items()}
    _, is_locale, country_of_locale = name.replace("-", "_").rpartition("_")
    return codes.get(name, country_of_locale if is_locale else None)
