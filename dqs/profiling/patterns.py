"""What the cells of each type look like, as RE2 patterns for a whole, trimmed cell.

They describe looks and do not validate: `2023-02-30` looks like a date. A pattern whose name starts
with `LOOSE` also fits other things, and is used only where the heading promises its type.
"""

# Roughly the letters of all scripts. Arrow compiles a pattern anew for every column, and the exact
# class `\pL` makes that so slow that a wide table would take minutes.
_LETTERS = r"A-Za-z\x{c0}-\x{1fff}\x{3040}-\x{d7ff}"


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


BOOLEAN = r"(?i:true|false|yes|no|y|n|t|f)"

_WHOLE_NUMBER = _any_of("0", r"[1-9]\d*", r"[1-9]\d{0,2}(?:,\d{3})+", r"[٠-٩۰-۹०-९０-９]+")
INTEGER = f"[-+−]?{_WHOLE_NUMBER}"
_UNSIGNED_DECIMAL = _any_of(
    rf"{_WHOLE_NUMBER}(?:\.\d*)?(?:[eE][-+]?\d{{1,3}})?",
    r"\.\d+",
    r"(?:0|[1-9]\d*),\d+",
    r"[1-9]\d{0,2}(?:[.'’\pZ]\d{3})+(?:[.,]\d+)?",
    r"[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?",
)
DECIMAL = _any_of(
    rf"[-+−]?(?:\p{{Sc}}\pZ?-?)?{_UNSIGNED_DECIMAL}(?:\pZ?[%\p{{Sc}}])?",
    rf"\(\p{{Sc}}?{_UNSIGNED_DECIMAL}\)",
)

DIGITS = r"\d+"
# A number is not written with zeros in front, and none that people count with has 16 digits.
DIGITS_OF_NO_NUMBER = _any_of(r"0\d+", r"\d{16,}")
IDENTIFIER = _any_of(
    r"[A-Za-z]{1,6}[-_/]?\d{3}[-_/\dA-Z]*",
    r"[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?",  # an IBAN in groups
    r"\d{3}-\d\d-\d{4}|\d\d-\d{7}|97[89]-[-\d]{11,13}",  # an SSN, an EIN and an ISBN
    r"(?i:\{?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\}?|[\da-f]{24,64})",
)

_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_YEAR = r"(?:[12]\d{3}|9999)"
_MONTH_NAME = (
    r"(?i:(?:jan|ene|f[eé][bv]|m[aä]r|a[pbv]r|ma[yig]|ju[nli]|giu|lug|a[ugo]|se[pt]|o[ckut]t|nov"
    rf"|d[eéi][cz])[{_LETTERS}]{{0,7}}\.?)"
)
TIME = r"(?:[01]?\d|2[0-4]):[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?i: ?[ap]\.?m\.?)?"
_TIME_AFTER_DATE = rf"(?:T|,? +){TIME}(?: ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?"
_DAY_AND_MONTH = _any_of(f"{_DAY}[-/.] ?{_MONTH}", f"{_MONTH}[-/.]{_DAY}")
_CALENDAR_DAY = _any_of(
    f"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    f"{_DAY_AND_MONTH}[-/.] ?{_YEAR}",
    rf"{_DAY}[-/]{_DAY}[-/]\d\d|[0-3]\d\.[01]\d\.\d\d",
    rf"{_DAY}(?:st|nd|rd|th|\.)?[- /]?(?:de )?{_MONTH_NAME},?[- /]?(?:de )?(?:{_YEAR}|\d\d)",
    rf"(?:[{_LETTERS}]+,? )?{_MONTH_NAME} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
    f"{_YEAR} ?[年년] ?{_MONTH} ?[月월] ?{_DAY} ?[日일]",
)
TIMESTAMP = _CALENDAR_DAY + _TIME_AFTER_DATE
DATE = f"{_CALENDAR_DAY}(?:{_TIME_AFTER_DATE})?"
LOOSE_DATE = _any_of(DATE, r"(?:1[89]|2[01])\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")

_EXTENSION = r"(?i:,? ?(?:x|ext\.?|extension|#) ?\d{1,6})?"
_PHONE_NUMBER = _any_of(
    r"\+[1-9](?:[-./\s()]{0,3}\d){8,14}",
    r"(?:1[-. ]?)?(?:\(\d{3}\)[-\s]{0,2}|[2-9]\d\d[-./] ?|[2-9]\d\d )\d{3}[-. ] ?\d{4}",
    r"\(0\d{1,4}\) ?\d(?:[- ]?\d){5,8}",
    r"0[1-9]\d{0,3} \d{3,4} ?\d{3,4}|0[1-9](?:[ .]\d\d){4}",
    r"[2-9]\d\d-\d{4}",
)
PHONE = _PHONE_NUMBER + _EXTENSION
LOOSE_PHONE = r"\+?\(?\d(?:[-./\s()]{0,3}\d){6,14}" + _EXTENSION

_HOST = rf"(?:[{_LETTERS}\d-]+\.)+[{_LETTERS}][{_LETTERS}\d-]+"
_MAILBOX = rf"[^\s@<>,;:]+@{_HOST}"
EMAIL = _any_of(f"(?i:mailto:)?{_MAILBOX}", f"[^<>@]*<{_MAILBOX}>")

_PATH = r"(?::\d+)?(?:[/?#]\S*)?"
URL = _any_of(
    r"(?i:(?:https?|ftp)://|www\.)[^\s/]\S*",
    rf"(?:[{_LETTERS}\d-]+\.)+(?i:com|org|net|edu|gov){_PATH}",
)
LOOSE_URL = _any_of(URL, _HOST + _PATH)

POSTAL_CODE = _any_of(
    r"\d{5}-\d{4}",
    r"(?i:[a-z]\d[a-z][- ]?\d[a-z]\d)",  # Canada
    r"(?i:[a-z]{1,2}\d[a-z\d]? \d[a-z]{2})",  # the United Kingdom
)
LOOSE_POSTAL_CODE = _any_of(
    POSTAL_CODE,
    r"\d{4,7}|\d{9}|\d{2,5}[- ]\d{2,4}",
    r"(?i:\d{4} ?[a-z]{2}|[a-z]{1,2}-\d{4,5}|[a-z]{1,2}\d[a-z\d]?\d[a-z]{2})",
)

_STREET_WORD = (
    r"(?:st|street|ave?|avenue|rd|road|blvd|boulevard|dr|drive|ln|lane|ct|court|pl|place|way"
    r"|hwy|highway|pkwy|parkway|cir|circle|ter|terrace|trl|trail|sq|square|plaza|pike|broadway"
    r"|crescent|close|route|rue|chemin)"
)
_HOUSE_NUMBER = r"\d{1,6}[a-z]?(?:[-/]\d+)?"
ADDRESS = "(?is)" + _any_of(
    rf"{_HOUSE_NUMBER},?\s(?:.{{0,60}}\s)?{_STREET_WORD}(?:[\s.,].*)?",
    rf"{_HOUSE_NUMBER}\s+(?:[nsew]\.?|north|south|east|west)\s+[{_LETTERS}\d].*",
    r"(?:p\.? ?o\.? ?|post office )box\s+\d.*",
    rf"[{_LETTERS} .-]+(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee|straat|laan|gatan|vej) ?\d.*",
    rf"(?:calle|avenida|rua|via|viale|piazza|ul\.) [{_LETTERS} .']+,? \d.*",
)
LOOSE_ADDRESS = _any_of(
    ADDRESS,
    rf"(?is){_HOUSE_NUMBER},?\s+\S*[{_LETTERS}].*",
    rf"[{_LETTERS}][{_LETTERS} .'-]+,? \d+[{_LETTERS}]?",
)
