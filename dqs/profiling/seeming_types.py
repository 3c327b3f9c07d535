"""Telling the type that a column seems to have, from the looks of its cells.

A heading never gives a column a type that its cells lack. It only settles what cells leave open,
such as whether five digits are a number or a ZIP code.
"""

from dqs.profiling import patterns
from dqs.profiling.counts import Counts, Mask
from dqs.profiling.headings import promised_content
from dqs.profiling.records import Content, SeemingType

_MOST = 0.5  # a type needs more than this share of the cells
_MISFITS_SHOWN = 3
# A few numbers with a zero in front are slips. From this share on, the column holds codes.
_SHARE_OF_CODES = 0.01
_SHARE_OF_ONE_LETTER_ANSWERS = 0.95  # `F` and `N` are as often grades, sexes or directions

# Of types that fit equally many cells, the first is taken.
_PATTERNS = {
    Content.EMAIL: patterns.EMAIL,
    Content.URL: patterns.URL,
    Content.DATE: patterns.DATE,
    Content.TIME: patterns.TIME,
    Content.PHONE: patterns.PHONE,
    Content.POSTAL_CODE: patterns.POSTAL_CODE,
    Content.ADDRESS: patterns.ADDRESS,
    Content.INTEGER: patterns.INTEGER,
    Content.DECIMAL: patterns.DECIMAL,
    Content.IDENTIFIER: patterns.IDENTIFIER,
    Content.BOOLEAN: patterns.BOOLEAN,
}
_PATTERNS_IF_PROMISED = {
    Content.URL: patterns.LOOSE_URL,
    Content.DATE: patterns.LOOSE_DATE,
    Content.PHONE: patterns.LOOSE_PHONE,
    Content.POSTAL_CODE: patterns.LOOSE_POSTAL_CODE,
    Content.ADDRESS: patterns.LOOSE_ADDRESS,
}


def seeming_type(heading: str, values: Counts) -> SeemingType:
    """Tell the type of a column from its values, which are trimmed and hold no placeholder."""
    if not len(values):
        return SeemingType(Content.EMPTY, 1.0)
    content, fits = _promised_type(heading, values) or _likeliest_type(values)
    if not _is_enough(content, values, fits):
        return SeemingType(Content.TEXT, 1.0)
    if content is Content.DATE and _share(values, _fit(values, patterns.TIMESTAMP)) > _MOST:
        content = Content.TIMESTAMP
    misfits = values.where(~fits).commonest(_MISFITS_SHOWN)
    return SeemingType(content, _share(values, fits), tuple(misfit.text for misfit in misfits))


def _promised_type(heading: str, values: Counts) -> tuple[Content, Mask] | None:
    """Return the type that the heading promises, if most cells can be read as that."""
    promised = promised_content(heading)
    if promised is None or promised not in _PATTERNS_IF_PROMISED:
        return None
    fits = _fit(values, _PATTERNS_IF_PROMISED[promised])
    if _share(values, fits) <= _MOST:
        return None
    # Dates under `Phone` are digits and dashes too, but they are dates.
    if promised is not Content.DATE and _share(values, _fit(values, patterns.DATE)) > _MOST:
        return None
    return promised, fits


def _likeliest_type(values: Counts) -> tuple[Content, Mask]:
    """Return the type that fits the most cells, and which values it fits."""
    fits = {content: _fit(values, pattern) for content, pattern in _PATTERNS.items()}
    is_digits = _fit(values, patterns.DIGITS)
    zip_codes = fits[Content.POSTAL_CODE] | _fit(values, r"\d{5}|\d{9}")
    if _share(values, fits[Content.POSTAL_CODE]) >= _SHARE_OF_CODES:
        fits[Content.POSTAL_CODE] = zip_codes  # some have the four more digits, so all are ZIPs
    if _share(values, fits[Content.PHONE]) > _MOST / 2:
        fits[Content.PHONE] |= _fit(values, patterns.LOOSE_PHONE) & ~fits[Content.DATE]
    if _share(values, _fit(values, patterns.DIGITS_OF_NO_NUMBER)) >= _SHARE_OF_CODES:
        fits[Content.IDENTIFIER] |= is_digits
        fits[Content.INTEGER] &= ~is_digits
        if _share(values, fits[Content.DECIMAL] & ~is_digits) < _SHARE_OF_CODES:
            fits[Content.DECIMAL] &= ~is_digits
    content = max(fits, key=lambda content: _share(values, fits[content]))
    return content, fits[content]


def _is_enough(content: Content, values: Counts, fits: Mask) -> bool:
    """Whether so many cells fit that the column is of this type, and not just text."""
    if content is Content.BOOLEAN and _share(values, _fit(values, r"\pL")) > _MOST:
        return _share(values, fits) >= _SHARE_OF_ONE_LETTER_ANSWERS
    return _share(values, fits) > _MOST


def _fit(values: Counts, pattern: str) -> Mask:
    return values.matches(f"^(?:{pattern})$")


def _share(values: Counts, chosen: Mask) -> float:
    return int(values.counts[chosen].sum()) / values.total
