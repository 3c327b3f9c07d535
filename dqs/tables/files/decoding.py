"""Converting a file's bytes to UTF-8, from an encoding that is given or detected."""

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
from dqs.tables.files.blocks import whole_lines
from dqs.tables.places import check_encoding
from dqs.tables.table import Notes

_WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAMPLED_BYTES = 32 * limits.MEGABYTE  # not counting blocks that are all ASCII
_REPLACEMENT_CHARACTER = "\ufffd"  # what a byte that is not UTF-8 decodes to
# A short line in a code page may be valid UTF-8 by accident, but not with an accent inside a
# Latin word, nor with eight characters beyond ASCII.
_SURELY_UTF8 = re.compile(r"[a-zA-Z][À-ž’]|[À-ž’][a-zA-Z]|(?:[^\0-\x7f][\0-\x7f]*+){8}")


def utf8_blocks(
    blocks: Iterator[bytes], name: str, encoding: str | None, notes: Notes
) -> Iterator[bytes]:
    """Convert a file's blocks to UTF-8, without a byte order mark.

    If no encoding is given, blocks of ASCII are passed on as they are, and the encoding is
    detected from the first block that holds anything else.
    """
    if encoding:
        check_encoding(encoding)
        yield from _decoded(blocks, encoding, name, line=1, at_start=True)
        return
    line = 1
    at_start = True
    for block in blocks:
        if not block.isascii() or b"\0" in block:  # UTF-16 has zero bytes between ASCII ones
            block += next(blocks, b"")  # so that a character cut by the block's end is whole
            yield from _detect_and_decode(block, blocks, name, line, at_start, notes)
            return
        yield block
        line += _count_line_ends(block)
        at_start = False


def _detect_and_decode(
    first_block: bytes,
    later_blocks: Iterator[bytes],
    name: str,
    line: int,
    at_start: bool,
    notes: Notes,
) -> Iterator[bytes]:
    """Convert the remainder of a file, which starts on `line` with a block that is not ASCII."""
    blocks: Iterator[bytes] = chain([first_block], later_blocks)
    if encoding := _detect_unicode(first_block, name):
        yield from _decoded(blocks, encoding, name, line, at_start)
        return
    with tempfile.TemporaryFile() as sampled:
        blocks = whole_lines(blocks)
        notes.encoding = _detect_code_page(blocks, sampled, name, line)
        sampled.seek(0)
        sampled_blocks = whole_lines(iter(partial(sampled.read, limits.BATCH_BYTES), b""))
        checked = _refusing_utf8(chain(sampled_blocks, blocks), notes.encoding, name, line)
        yield from _decoded(checked, notes.encoding, name, line, at_start)


def _detect_unicode(block: bytes, name: str) -> str | None:
    """Recognise UTF-8, UTF-16 or UTF-32. Return None for text in a code page."""
    if block.startswith(codecs.BOM_UTF8):
        return "utf-8"
    if block.startswith(_WIDE_BOMS) or b"\0" in block:
        import chardet

        candidates = [*_WIDE_ENCODINGS, "utf-8", "cp1252"]
        detected = chardet.detect(block, include_encodings=candidates)["encoding"]
        if detected is None:
            raise InputError(
                f"{name} is not a text file.",
                remedy=Remedy("If it is one, give its ", Option("encoding"), "."),
            )
        if detected.lower() in _WIDE_ENCODINGS:
            return detected
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(block)
    except UnicodeDecodeError:
        return None
    # A lone accent in the last byte looks like the start of a UTF-8 character.
    return "utf-8" if block.isascii() or not text.isascii() else None


def _detect_code_page(blocks: Iterator[bytes], copy: IO[bytes], name: str, line: int) -> str:
    """Read on until there are enough words to choose a code page by, and choose it.

    The first accents alone would not do, since several code pages may share them. The blocks that
    are read are saved in `copy`.
    """
    sample = code_pages.Sample()
    sampled_bytes = 0
    for lines in blocks:
        copy.write(lines)
        if not lines.isascii():
            sample.add(lines, line)
            sampled_bytes += len(lines)
        if sample.is_full or sampled_bytes > _SAMPLED_BYTES:
            break
        line += _count_line_ends(lines)
    _refuse_damaged_utf8(sample, name)
    return code_pages.choose(sample, name)


def _refuse_damaged_utf8(sample: code_pages.Sample, name: str) -> None:
    """Refuse a file that is UTF-8 apart from a few bad bytes.

    In text that really is in a code page, far fewer than half of the characters beyond ASCII happen
    to be valid UTF-8.
    """
    text = b" ".join(sample.words).decode(errors="replace")
    bad_bytes = text.count(_REPLACEMENT_CHARACTER)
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
        if not block.decode(errors="ignore").isascii():  # so some of it is valid UTF-8
            for text in block.decode(errors="replace").replace("\r", "\n").split("\n"):
                if (
                    _REPLACEMENT_CHARACTER not in text
                    and not text.isascii()
                    and _SURELY_UTF8.search(text)
                ):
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
        line += _count_line_ends(block)
        yield block


def _decoded(
    blocks: Iterator[bytes], encoding: str, name: str, line: int, at_start: bool
) -> Iterator[bytes]:
    """Convert blocks from a known encoding. `line` is the number of their first line."""
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in chain(blocks, [b""]):
        try:
            text = decoder.decode(block, final=not block)
            block = (text.removeprefix("\ufeff") if at_start else text).encode()
        except UnicodeError as error:
            line += _count_line_ends(block[: getattr(error, "start", 0)])
            raise InputError(
                f"{name}, line {line}: the text is not {encoding}.",
                remedy=Remedy("Give its ", Option("encoding"), "."),
            ) from None
        line += _count_line_ends(block)
        at_start = False
        yield block


def _count_line_ends(block: bytes) -> int:
    """Count the line feeds, or the carriage returns in a block that has no line feed."""
    view = np.frombuffer(block, np.uint8)
    return int(np.count_nonzero(view == ord("\n"))) or block.count(b"\r")
