"""What a column's cells say about its role."""

import re

from dqs.matching.choosing.samples import ColumnSample
from dqs.matching.known_names import sex_by_given_name
from dqs.matching.roles import Role
from dqs.text.word_lists import word_lists

EMAIL = r"[^@\s]+@[^@\s]+"
DATE = (
    r"((1[5-9]|20)\d\d[-/.]\d\d?[-/.]\d\d?|(19|20)\d\d(0\d|1[0-2])[0-3]\d"
    r"|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|\d\d?\w{0,2}[- ][a-z]{3,9}\.?,?[- ]\d{2,4}"
    r"|[a-z]{3,9}\.? \d\d?\w{0,2},? \d{4})([t ]\d\d?:\d\d.*)?"
)
_PHONE = (
    r"(?!\d{3}-\d\d-\d{4}$|\d{4,5}-\d{3,4}$|-?\d+\.\d+$)\+?([-./() ]*\d){7,15}( ?(x|ext)\.? ?\d+)?"
)
_POSTAL_CODE = (
    r"(?!(1[89]|20)\d\d$)\d{4,5}|\d{5}-\d{4}|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}"
    r"|[a-z]\d[a-z] ?\d[a-z]\d|\d{4} ?[a-z]{2}|\d\d-\d{3}|\d{3} \d\d|\d{4,5}-\d{3}"
)
_CODE = r"(?!-?\d+\.\d+$)(?=.*\d)[a-z\d][-a-z\d./_]{4,}"
_STREET = (
    r"^\d+[a-z]?,? +\w+.* *[a-z]{2}|\bp\.? ?o\.? box\b|(strasse|str\.?|weg|straat|laan|gatan) \d"
    r"|\w (street|st|road|rd|avenue|ave|drive|lane|place|crescent|close|circuit|court|way|blvd)\.?$"
    r"|^(rue|via|viale|piazza|calle|avenida|rua|ul\.|ulica) |\w[路街].*[\d号座]"
)
_ORGANISATION_WORD = (
    r"\b(inc|corp|corporation|co|company|ltd|limited|llc|llp|plc|gmbh|ag|[bn]\.?v|s\.a|group|bank"
    r"|holdings?|university|univ|institute|college|school|academy|hospital|clinic|cent(er|re)"
    r"|church|association|foundation|services|partners|industries|sons|restaurant|cafe|grill)\b"
)
# The commonest Chinese and Korean surnames, which most people of those countries bear.
_EAST_ASIAN_SURNAME = (
    "[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許韩邓冯曹彭曾肖田董"
    "程袁于余叶蒋杜苏魏吕丁沈任姚卢姜崔钟谭陆汪范金"
    "김이박최정강조윤장임한오서신권]"
)
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_MOST_WORDS_IN_A_NAME = 5

# The shares of a column's cells that must fit. They were chosen with the labelled sets in view,
# and leave room for cells that are mistyped or from other countries.
_MOST = 0.6
_MANY = 0.4
_SOME = 0.2
_FAMOUS_SHARE = 0.8
_FEWEST_TO_JUDGE_VARIETY = 20


def role_by_shape(sample: ColumnSample) -> Role | None:
    """Recognise the roles whose cells have a pattern."""
    if sample.share_like(EMAIL) >= _MOST:
        return Role.EMAIL
    if sample.share_like(DATE) >= _MOST:
        return Role.DATE
    if sample.share_like(_PHONE) >= _MOST and _is_dialled(sample):
        return Role.PHONE
    if sample.share_like(_POSTAL_CODE) >= _MOST:
        return Role.POSTAL_CODE
    if sample.share_like(_CODE) >= _MOST:
        return Role.CATEGORY if is_repetitive(sample) else Role.IDENTIFIER
    if sample.share_like(_EAST_ASIAN_SURNAME) >= _MANY:
        return Role.SURNAME
    if sample.share_like(rf"{_EAST_ASIAN_SURNAME} ?[^\W\da-z]{{1,2}}") >= _MANY:
        return Role.CATEGORY if is_repetitive(sample) else Role.FULL_NAME
    if sample.share_with(_LETTERS.pattern) < _MANY:
        return Role.CATEGORY
    if sample.share_with(_STREET) >= _MANY:
        return Role.ADDRESS
    return None


def _is_dialled(sample: ColumnSample) -> bool:
    """Tell phone numbers from other long numbers: they are punctuated, or have ten digits."""
    return sample.share_with(r"^\+|\d[-./() ]+\d|^\d{10,11}$") >= _MANY


def role_by_words(sample: ColumnSample) -> Role:
    """Tell the names of people and of organisations from other words."""
    if sample.share_with(_ORGANISATION_WORD) >= _SOME and sample.share_with(r"(\S+ ){20}") < _SOME:
        return Role.ORGANISATION
    if _are_full_names(sample) and not _are_places(sample):
        return Role.CATEGORY if is_repetitive(sample) else Role.FULL_NAME
    if sample.share_where(_is_given_name) >= _MANY and not _are_places(sample):
        return Role.GIVEN_NAME
    are_abbreviations = sample.share_like(".{1,3}") >= _MOST
    return Role.CATEGORY if are_abbreviations or is_repetitive(sample) else Role.TEXT


def is_repetitive(sample: ColumnSample) -> bool:
    """Tell whether a column has a few values over and over."""
    if len(sample.cells) < _FEWEST_TO_JUDGE_VARIETY:
        return False
    return len(set(sample.cells)) <= _SOME * len(sample.cells)


def may_be_one_name(sample: ColumnSample) -> bool:
    """Tell whether the cells could be given names or surnames, of any country."""
    return sample.share_where(_is_one_name) >= _MANY


def _is_one_name(cell: str) -> bool:
    words = _LETTERS.findall(cell)
    return 0 < len(words) <= 2 and all(map(word_lists().is_person, words))


def _is_given_name(cell: str) -> bool:
    words = _LETTERS.findall(cell)
    return 0 < len(words) <= 2 and all(word in sex_by_given_name() for word in words)


def _are_full_names(sample: ColumnSample) -> bool:
    """Tell whether most cells are known names, or some are and the rest are shaped like them."""
    known_share = sample.share_where(_is_full_name)
    if known_share >= _MOST or known_share < _SOME:
        return known_share >= _MOST
    return sample.share_where(_is_foreign_name) >= _MOST


def _is_foreign_name(cell: str) -> bool:
    words = cell.split()
    ordinary = word_lists().ordinary
    return len(words) in (2, 3) and all(word.isalpha() and word not in ordinary for word in words)


def _is_full_name(cell: str) -> bool:
    """Tell whether a cell is a few words, of which one is a given name or most are names."""
    word_count = len(re.findall(r"[^\s,.]+", cell))
    if not 1 < word_count <= _MOST_WORDS_IN_A_NAME or re.search(r"[\d&]", cell):
        return False
    if re.match(r"(mr|mrs|ms)\b|[b-z]\.? [a-z]{3,}$", cell):
        return True
    words = _LETTERS.findall(cell)
    lists = word_lists()
    has_given_name = any(word in sex_by_given_name() for word in words)
    names = [word for word in words if lists.is_person(word)]
    if has_given_name:
        return len(names) > 1 or any(word not in lists.ordinary for word in words)
    return len(names) == len(words) and any(word not in lists.ordinary for word in names)


def _are_places(sample: ColumnSample) -> bool:
    """Tell whether the cells are rather states or cities, of which many bear people's names."""
    famous = word_lists().famous
    return sample.share_where(lambda cell: set(cell.split()) <= famous) >= _FAMOUS_SHARE
