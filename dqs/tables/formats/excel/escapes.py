"""How .xlsx writes a character that XML cannot hold: `_x000D_`, and `_x005F_` for an underscore."""

import re

_ESCAPE = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_UNWRITABLE = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_NEEDS_ESCAPE = re.compile(rf"{_UNWRITABLE}|_(?=x[0-9A-Fa-f]{{4}}(?:_|{_UNWRITABLE}))")


def escaped(text: str) -> str:
    """Escape the characters that XML cannot hold, and any text that would look like an escape."""
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescaped(text: str) -> str:
    """Turn the escapes in a stored text back into their characters."""
    return _ESCAPE.sub(_characters, text) if "_x" in text else text


def _characters(escapes: re.Match[str]) -> str:
    """Decode a run of escapes as a whole, since an emoji takes two. Half an emoji stays escaped."""
    try:
        return bytes.fromhex(escapes[0].replace("_x", "").replace("_", "")).decode("utf-16-be")
    except UnicodeDecodeError:
        return escapes[0]
