"""A stream of bytes as blocks of UTF-8."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from dqs.errors import InputError
from dqs.tables.table import Notes

# Given every encoding, chardet misread one short Windows-1252 file in ten; given these, none.
_DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_ASCII = re.compile(rb"[^\x01-\x7f]")


def utf8_blocks(
    blocks: Iterator[bytes], name: str, encoding: str | None, notes: Notes
) -> Iterator[bytes]:
    """Plain ASCII passes as it is, so the encoding is decided by the first bytes that need one."""
    decoder = _decoder(encoding) if encoding else None
    line, first = 1, True
    for block in chain(blocks, [b""]):
        if decoder is None and (not block.isascii() or b"\0" in block):
            block += next(blocks, b"")  # so that the first such character is whole
            encoding = _detect(block, name)
            notes.encoding = None if encoding.lower().startswith("utf") else encoding
            decoder = _decoder(encoding)
        if decoder:
            try:
                text = decoder.decode(block, final=not block)
                block = (text.removeprefix("\ufeff") if first else text).encode()
            except UnicodeError as error:
                line += block.count(b"\n", 0, getattr(error, "start", 0))
                raise InputError(
                    f"{name}, line {line}: the text is not {encoding}. Give its --encoding."
                ) from None
        line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        first = False
        yield block


def _detect(block: bytes, name: str) -> str:
    import chardet

    found = _NOT_ASCII.search(block)
    start = max(0, found.start() - 64) // 4 * 4 if found else 0
    encoding = chardet.detect(block[start:], include_encodings=_DETECTED)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file. If it is one, give its --encoding.")
    return encoding


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as base64
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, UnicodeError):
        raise InputError(f"Unknown encoding {encoding!r}. Examples: utf-8, cp1250.") from None
