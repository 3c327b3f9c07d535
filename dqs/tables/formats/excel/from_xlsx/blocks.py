"""Reading a long run of XML elements, such as a sheet's rows, in blocks.

Programs write nearly every row in one plain form, in which a tag can be found by its `<` alone. A
pattern proves that a block is in that form. Any other block, such as one with a comment or with
formatted text, goes through an XML parser.
"""

import re
from collections.abc import Iterator
from typing import IO, cast
from xml.etree.ElementTree import Element, XMLPullParser, fromstring

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.tables import limits
from dqs.tables.formats.excel.escapes import unescaped
from dqs.tables.formats.excel.sheets import Ints

# Pieces for the patterns of plain elements.
_VALUE = r'"[^"<>&=\x00-\x1f]*"'
# Any attribute but `r`, which is an address, and `xmlns`, which changes what the tags mean.
ATTRIBUTE = rf"(r[\w:]+|[a-qs-wyz][\w:]*|x\d[\w:]*|xml:space)={_VALUE}"
SPACE = r"[ \t\r\n]*"
_TEXT = r"([^<&\x00-\x08\x0b\x0c\x0e-\x1f]|&#?\w+;)*"

_SMALLEST_BLOCK = 32_768  # so that the first rows come at once; later blocks grow
_GROWTH = 4
_PARSER_BYTES = 65_536  # what the parser gets at once, since its elements take much memory
_DECLARATION = re.compile(rb"(\xef\xbb\xbf)?<\?xml [^>]*>")
_OTHER_ENCODING = re.compile(rb"""encoding\s*=\s*["'](?!utf-8)""", re.IGNORECASE)
_FIRST_PREFIX = re.compile(rb"<(\w+:)?\w")


def text_element(name: str) -> str:
    """Return the pattern of a plain element that holds only text, and of the space after it."""
    return f"<{name}( +{ATTRIBUTE})* *(/>|>{_TEXT}</{name}>){SPACE}"


class PlainBlock:
    """Whole elements in the plain form, with no prefixes. Tags are numbered from 0, in order."""

    def __init__(self, xml: bytes) -> None:
        self._xml = xml
        self.bytes = np.frombuffer(xml, np.uint8)
        self.tag_starts = np.flatnonzero(self.bytes == ord("<"))
        closers = np.flatnonzero(self.bytes == ord(">"))
        if len(closers) > len(self.tag_starts):  # some are in a text
            closers = closers[np.searchsorted(closers, self.tag_starts)]
        self.tag_ends = closers + 1
        self._initials = self.bytes[1:][self.tag_starts]

    def tags(self, initial: str) -> Ints:
        """Find the start tags whose name begins with this letter."""
        return np.flatnonzero(self._initials == ord(initial))

    def slices(self, *bounds: Ints) -> pa.Array:
        """Cut out a text for each item. The bounds are the start and the end of each of its pieces.

        The pieces must be in the block's order, and must not overlap.
        """
        piece_count = len(bounds) // 2
        offsets = np.append(np.column_stack(bounds).ravel(), len(self._xml)).astype(np.int32)
        pieces_and_gaps = _between(offsets, pa.py_buffer(self._xml))
        pieces = pieces_and_gaps.take(np.arange(0, len(pieces_and_gaps), 2))
        _, piece_offsets, data = pieces.buffers()
        offsets = np.frombuffer(piece_offsets, np.int32, len(pieces) + 1)
        return _between(offsets[::piece_count].copy(), data)

    def texts(self, tags: Ints) -> pa.Array:
        """Read the text that follows each of these tags, as a parser and `unescaped` would."""
        starts = self.tag_ends[tags]
        is_empty = self.bytes[starts - 2] == ord("/")
        texts = self.slices(starts, np.where(is_empty, starts, self.tag_starts[tags + 1]))
        texts.validate(full=True)  # as UTF-8
        content = texts.buffers()[2].to_pybytes()
        if not any(sign in content for sign in (b"&", b"\r", b"_x")):
            return texts
        is_encoded = pc.match_substring_regex(texts, "&|\r|_x")
        distinct = texts.filter(is_encoded).dictionary_encode()
        joined = "</t><t>".join(distinct.dictionary.to_pylist())
        decoded = [unescaped(text.text or "") for text in fromstring(f"<all><t>{joined}</t></all>")]
        return pc.replace_with_mask(texts, is_encoded, pa.array(decoded).take(distinct.indices))


def _between(offsets: np.ndarray, data: pa.Buffer) -> pa.Array:
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, [None, pa.py_buffer(offsets), data])


def blocks_of(
    part: IO[bytes], namespace: str, name: str, plain_element: str
) -> Iterator[PlainBlock | Iterator[Element]]:
    """Give the elements of one name, block by block. Each must be used up before the next."""
    start = part.read(_SMALLEST_BLOCK)
    declaration = _DECLARATION.match(start)
    declared = declaration[0] if declaration else b""
    first_tag = _FIRST_PREFIX.search(start)
    prefix = (first_tag[1] or b"") if first_tag else b""

    parser: XMLPullParser[Element] = XMLPullParser()
    parser.feed(declared)
    # The parser reads the start of the part, and then sees only the blocks that are not plain.
    may_pass_parser = not _OTHER_ENCODING.search(declared)
    for xml, is_whole in _cut(start[len(declared) :], part, prefix + name.encode()):
        if may_pass_parser and is_whole and (plain := _as_plain(xml, prefix, plain_element)):
            yield plain
            continue
        if b"<!" in xml or b"<?" in xml:  # the next cut may be inside a comment or the like
            may_pass_parser = False
        yield _parsed(parser, xml, namespace + name)
    parser.close()
    yield _finished(parser, namespace + name)


def _cut(xml: bytes, part: IO[bytes], name: bytes) -> Iterator[tuple[bytes, bool]]:
    """Cut a part into blocks, and say of each whether it runs from one start tag to another.

    `xml` is what has been read already. The last block is short, since it is never plain.
    """
    up_to_last_start = re.compile(rb".+(?=<%b[ />])" % name, re.DOTALL)
    size = _SMALLEST_BLOCK
    starts_at_tag = False
    is_read = False
    while not is_read:
        size = min(_GROWTH * size, limits.BATCH_BYTES)
        more = part.read(size)
        is_read = not more
        if is_read and not starts_at_tag:  # so a small sheet is one block
            break
        whole = up_to_last_start.match(xml)
        # A block never ends in `<`, which might hide the start of a comment.
        end = whole.end() if whole else len(xml.removesuffix(b"<"))
        yield xml[:end], starts_at_tag and bool(whole)
        xml = xml[end:] + more
        starts_at_tag = bool(whole)
    yield xml, False


def _as_plain(xml: bytes, prefix: bytes, plain_element: str) -> PlainBlock | None:
    if prefix:
        if xml.count(b"<") != xml.count(b"<" + prefix) + xml.count(b"</" + prefix):
            return None
        xml = xml.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</")
    is_plain = pc.match_substring_regex(pa.array([xml], pa.binary()), f"^({plain_element})+$")
    return PlainBlock(xml) if is_plain[0].as_py() else None


def _parsed(parser: "XMLPullParser[Element]", xml: bytes, tag: str) -> Iterator[Element]:
    for start in range(0, len(xml), _PARSER_BYTES):
        parser.feed(xml[start : start + _PARSER_BYTES])
        yield from _finished(parser, tag)
    # A parser may put off a long tag until more follows, but the next block may pass it by.
    if hasattr(parser, "flush"):  # which only those that do so have
        parser.flush()
    yield from _finished(parser, tag)


def _finished(parser: "XMLPullParser[Element]", tag: str) -> Iterator[Element]:
    for _, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
        if element.tag == tag:
            yield element
            element.clear()
