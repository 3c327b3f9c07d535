"""Telling a street's suffix from the same word in another part of an address."""

import re

_DIRECTION = r"(?:[NSEW]|[NS]\.?[EW]|No|So|(?:North|South)(?:east|west)?|East|West)\.?"
_IS_DIRECTION = re.compile(_DIRECTION, re.IGNORECASE)
_IS_NUMBER = re.compile(r"#?\d[\d/½&–-]*[A-Z]?\.?|[½&–-]", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r"[,;:(\n]")
_ENDS_STREET = re.compile(
    rf"\.?\s*(?:$|[,;(#\n]|(?:[NS]\.?[EW]|Apt|Suite|Ste|Unit)\b|{_DIRECTION}\s*,)", re.IGNORECASE
)
_ZIP_CODE = re.compile(r"[\s,.]*\d{5}\b")


def follows_name(before: str, after: str) -> bool:
    """Whether the words before a suffix name a street, as `12 Court` does but not `9912 S.`"""
    words = _CLAUSE_BREAK.split(before[-200:].rstrip())[-1].split()
    if not words:
        return False
    last, earlier = words[-1], words[-2] if len(words) > 1 else None
    if _IS_NUMBER.fullmatch(last):  # 100 W 63 Street, but not 12 Avenue B or 12 1/2 Avenue B
        numbered = last.isdigit() and earlier is not None
        return numbered and (words[-2].isdigit() or bool(_IS_DIRECTION.fullmatch(words[-2])))
    if _IS_DIRECTION.fullmatch(last) and (earlier is None or _IS_NUMBER.fullmatch(earlier)):
        return bool(_ENDS_STREET.match(after))  # 12 North Street, but not 12 North Avenue H
    return True


def is_state_code(word: str, since_street: str, after: str) -> bool:
    """Whether this may be the `CT` of `12 Main St Hartford CT`, or of `Hartford CT 06103`."""
    if word.upper().removesuffix(".") != "CT":  # of USPS's common suffixes, the only state
        return False
    return bool(since_street.strip(" .") or _ZIP_CODE.match(after))


def opens_clause(before: str) -> bool:
    return bool(_CLAUSE_BREAK.fullmatch(before[-200:].rstrip(" ")[-1:]))
