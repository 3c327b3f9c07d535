"""A stream of bytes as blocks of UTF-8."""

import codecs
import re
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

import numpy as np

from dqs.errors import InputError, quoted
from dqs.messages import Option, Remedy
from dqs.tables import limits
from dqs.tables.files import code_pages
from dqs.tables.places import check_encoding
from dqs.tables.table import Notes

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAMPLED_BYTES = 32 << 20  # not counting blocks of plain ASCII
_BAD = "\ufffd"  # what a byte that is not UTF-8 decodes to
# A short line in a code page may be valid UTF-8 by accident, but not with an accent inside a
# Latin word, nor with eight characters beyond ASCII.
_NO_ACCIDENT = re.compile(r"[a-zA-Z][À-ž’]|[À-ž’][a-zA-Z]|(?:[^\0-\x7f][\0-\x7f]*+){8}")


def utf8_blocks(
    blocks: Iterator[bytes], name: str, encoding: str | None, notes: Notes
) -> Iterator[bytes]:
    """Plain ASCII passes as it is, so the encoding is decided by the first bytes that need one."""
    if encoding:
        check_encoding(encoding)
        yield from _decoded(blocks, encoding, name, 1, at_start=True)
        return
    line, at_start = 1, True
    for block in blocks:
        if not block.isascii() or b"\0" in block:
            break
        yield block
        line, at_start = line + _line_ends(block), False
    else:
        return
    block += next(blocks, b"")  # so that the first such character is whole
    rest: Iterator[bytes] = chain([block], blocks)
    if encoding := _unicode_form(block, name):
        yield from _decoded(rest, encoding, name, line, at_start)
        return
    with tempfile.TemporaryFile() as sampled:
        rest = _whole_lines(rest)
        notes.encoding = _code_page(rest, sampled, name, line)
        sampled.seek(0)
        again = iter(partial(sampled.read, limits.BATCH_BYTES), b"")
        checked = _refusing_utf8(chain(_whole_lines(again), rest), notes.encoding, name, line)
        yield from _decoded(checked, notes.encoding, name, line, at_start)


def _unicode_form(block: bytes, name: str) -> str | None:
    """UTF-8, UTF-16 or UTF-32, or None for text in a code page."""
    if block.startswith(codecs.BOM_UTF8):
        return "utf-8"
    if block.startswith(_WIDE_BOMS) or b"\0" in block:
        import chardet

        candidates = [*_WIDE, "utf-8", "cp1252"]
        detected = chardet.detect(block, include_encodings=candidates)["encoding"]
        if detected is None:
            raise InputError(
                f"{name} is not a text file.",
                remedy=Remedy("If it is one, give its ", Option("encoding"), "."),
            )
        if detected.lower() in _WIDE:
            return detected
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(block)
    except UnicodeDecodeError:
        return None
    # A lone accent in the last byte looks like the start of a UTF-8 character.
    return "utf-8" if block.isascii() or not text.isascii() else None


def _code_page(blocks: Iterator[bytes], copy: IO[bytes], name: str, line: int) -> str:
    """Read on until there are words enough to choose by, and keep what was read in `copy`.

    The first accents may be ones that several code pages share.
    """
    sample, sampled_bytes = code_pages.Sample(), 0
    for lines in blocks:
        copy.write(lines)
        if not lines.isascii():
            sample.add(lines, line)
            sampled_bytes += len(lines)
        if sample.is_full or sampled_bytes > _SAMPLED_BYTES:
            break
        line += _line_ends(lines)
    _refuse_damaged_utf8(sample, name)
    return code_pages.choose(sample, name)


def _refuse_damaged_utf8(sample: code_pages.Sample, name: str) -> None:
    """Refuse UTF-8 with bad bytes. In a code page, far fewer than half pass for its characters."""
    text = b" ".join(sample.words).decode(errors="replace")
    bad_bytes = text.count(_BAD)
    if 2 * bad_bytes <= sum(not character.isascii() for character in text):
        damaged = (line for word, line in sample.words.items() if not _is_utf8(word))
        number, line = next(damaged, next(iter(sample.words.values())))
        raise InputError(
            f"{name}, line {number}: the text is not utf-8, though the rest of the file is:"
            f" {quoted(line.decode(errors='replace'))}.",
            remedy=Remedy(
                "Mend that line", Remedy(", or give the whole file's ", Option("encoding")), "."
            ),
        )


def _is_utf8(word: bytes) -> bool:
    return word.decode(errors="ignore").encode() == word


def _refusing_utf8(blocks: Iterator[bytes], encoding: str, name: str, line: int) -> Iterator[bytes]:
    """Refuse a line of UTF-8 among lines in a code page, as where two files have been joined."""
    for block in blocks:
        if not block.decode(errors="ignore").isascii():
            for text in block.decode(errors="replace").replace("\r", "\n").split("\n"):
                if _BAD not in text and not text.isascii() and _NO_ACCIDENT.search(text):
                    number = line + block.splitlines().index(text.encode())
                    raise InputError(
                        f"{name}, line {number}: the text is utf-8, though other lines are"
                        f" {encoding}: {quoted(text)}.",
                        remedy=Remedy(
                            "Save the whole file in one encoding",
                            Remedy(", or give its ", Option("encoding")),
                            ".",
                        ),
                    )
        line += _line_ends(block)
        yield block


def _whole_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The same bytes in blocks that end where a line does, unless it is longer than any row."""
    unfinished = b""
    for block in blocks:
        block = unfinished + block
        end = max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1
        if len(block) - end > limits.ROW_BYTES:
            end = len(block)
        unfinished = block[end:]
        if end:
            yield block[:end]
    if unfinished:
        yield unfinished


def _decoded(
    blocks: Iterator[bytes], encoding: str, name: str, line: int, at_start: bool
) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in chain(blocks, [b""]):
        try:
            text = decoder.decode(block, final=not block)
            block = (text.removeprefix("\ufeff") if at_start else text).encode()
        except UnicodeError as error:
            line += _line_ends(block[: getattr(error, "start", 0)])
            raise InputError(
                f"{name}, line {line}: the text is not {encoding}.",
                remedy=Remedy("Give its ", Option("encoding"), "."),
            ) from None
        line, at_start = line + _line_ends(block), False
        yield block


def _line_ends(block: bytes) -> int:
    view = np.frombuffer(block, np.uint8)
    return int(np.count_nonzero(view == ord("\n"))) or block.count(b"\r")
