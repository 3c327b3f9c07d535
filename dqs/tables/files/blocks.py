"""Working with a file's bytes while they arrive in blocks, which may end anywhere."""

from collections.abc import Iterator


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
