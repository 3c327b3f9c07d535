"""Removing the Markdown code fence from a table that was copied out of a chat or a README."""

import re
from collections.abc import Iterator
from itertools import chain

from dqs.errors import InputError
from dqs.tables.files.blocks import whole_lines

_OPENING = re.compile(rb"(\s*)(`{3,})[ \w-]*(?=[\r\n])")


def without_fence(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Blank the fence's first line, so that lines keep their numbers, and cut its last one off.

    A text that does not start with a fence passes unchanged.
    """
    first = next(blocks, b"")
    opening = _OPENING.match(first)
    if not opening:
        yield first
        yield from blocks
        return
    closing = re.compile(rb"(?<![^\r\n])%b[ \t]*(?![^\r\n])" % opening[2])
    lines = whole_lines(chain([opening[1] + first[opening.end() :]], blocks))
    for block in lines:
        if end := closing.search(block):
            if block[end.end() :].strip() or any(map(bytes.strip, lines)):
                raise InputError(
                    f"{name} goes on after its closing code fence, ```.",
                    remedy="Delete the two fences, and any text outside them.",
                )
            block = block[: end.start()]
        if block:
            yield block
