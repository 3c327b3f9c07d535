"""Working with a file's bytes while they arrive in blocks, which may end anywhere."""

from collections.abc import Iterator

from dqs.tables import limits


def read_head(blocks: Iterator[bytes], size: int) -> bytes:
    """Take blocks until they add up to at least `size` bytes, or there are no more."""
    head = b""
    for block in blocks:
        head += block
        if len(head) >= size:
            break
    return head


def end_of_whole_lines(block: bytes) -> int:
    """Find where the last line that is surely complete ends, or return 0 if there is none.

    A carriage return in the last byte does not count, since its line feed may be in the next block.
    """
    return max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1


def whole_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Cut the blocks anew so that each ends with a line, unless the line is too long for a row."""
    unfinished = b""
    for block in blocks:
        block = unfinished + block
        end = end_of_whole_lines(block)
        if len(block) - end > limits.ROW_BYTES:
            end = len(block)
        unfinished = block[end:]
        if end:
            yield block[:end]
    if unfinished:
        yield unfinished
