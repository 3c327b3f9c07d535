"""Undoing mojibake: UTF-8 that was read as Windows-1252 or Latin-1, such as `TÃ¼rkiye`."""

_MOST_MISREADINGS = 3
# Windows-1252 shows signs such as `€` and `™` for the bytes that are controls in Latin-1.
_AS_LATIN_1 = {
    ord(sign): byte
    for byte in range(0x80, 0xA0)
    if (sign := bytes([byte]).decode("cp1252", "ignore"))
}


def repaired(text: str) -> str:
    """Return what a text was before it was misread, or the text itself if it is no mojibake.

    The whole text must give valid UTF-8, which a real word with accents hardly ever does.
    """
    for _ in range(_MOST_MISREADINGS):
        try:
            text = text.translate(_AS_LATIN_1).encode("latin-1").decode("utf-8")
        except UnicodeError:
            break
    return text
