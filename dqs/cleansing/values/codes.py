"""Deciding whether a text is the short code that it looks like.

`N.Y.` is `NY`, but `L.A.` is not `LA`. `deu` is `DEU`, but `all` need not be `ALL`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from dqs.knowledge.records import Kind, Value
from dqs.text.keys import key, loose_key
from dqs.valuetypes.addresses.states import has_most_states, is_state_when_dotted

DOTTED_INITIALS = re.compile(r"(?:[^\W\d_]\. ?)+[^\W\d_]\.?")
_SHORTENED_WORD = re.compile(r"[A-Za-z][a-z]{2}\.")
_CODE = re.compile("[A-Z]{2,3}")
_WORD = re.compile(r"[^\W\d_]+(?:'s\b)?")
_LONGEST_CODE = 3
_LONGEST_ACRONYM = 6
_MINOR_WORDS = frozenset(["and", "of", "the", "de", "du", "des", "et", "la", "und"])
# What forms have in place of a value, in English and the larger languages of Europe: not
# applicable, no data, not known, not reported, not stated, keine Angabe, sans objet, and so on.
_NOTE_FOR_NO_VALUE = re.compile("n[abcdefgikmnprsv]|[ko]a|s[dino]|bd|tb[acd]|nvt")
_EVERYDAY_INITIALS = frozenset(["am", "cv", "pm", "ps", "ss"])
# The countries have a code for every third pair of letters, so in such a list a match proves
# nothing: `N.C.` is seldom New Caledonia. Only these pairs are customary for a country.
_MANY_TWO_LETTER_CODES = 100
_CUSTOMARY_COUNTRY_INITIALS = frozenset(["gb", "hk", "nz", "uk", "us"])
# These spell codes of countries or currencies, yet are as likely to be meant as a word or a name.
_WORDS_LIKE_CODES = ("all", "and", "are", "cup", "gel", "mad", "mop", "pen", "top", "try")
_NAMES_LIKE_CODES = ("Ben", "Bob", "Guy", "Ken", "Mac", "Mar", "Per", "Ron")
_LIKE_CODES = frozenset(
    [*_WORDS_LIKE_CODES, *map(str.title, _WORDS_LIKE_CODES), *_NAMES_LIKE_CODES]
)
_MANY_THREE_LETTER_CODES = 100
# Markets write pence as `GBp` and cents as `USd`: a hundredth of the currency with those letters.
_MINOR_UNIT = re.compile("[A-Z]{2}[a-z]")
_ANSWERS_LIKE_CODES = frozenset(["No", "Na"])
# Tables often give a language by its country, so `SE` is meant as Swedish and not as Northern Sami.
# These are the codes of a country and of a language that is not its main one. `ND` and `NR` are
# notes for no value.
_MISTAKEN_FOR_LANGUAGES = frozenset(
    {"BE", "BO", "BR", "CA", "CH", "CO", "CR", "CU", "CY", "EE", "GL", "IE", "KR", "KW"}
    | {"LB", "LI", "LU", "MY", "ND", "NG", "NR", "SA", "SE", "SG", "SI", "TN", "TW", "UK", "VE"}
)
_CODES_OF_NO_COUNTRY = frozenset(["en", "ja", "zh"])


def closed_up(text: str) -> str:
    """Take the spaces out of initials, so that `U. S.` is `U.S.`. Leave any other text as it is."""
    return text.replace(" ", "") if ". " in text and DOTTED_INITIALS.fullmatch(text) else text


class Codes:
    """Weighs a loose match with one of a domain's codes against the domain's names.

    `head_of` gives the leading value of a value's group.
    """

    def __init__(self, values: Sequence[Value], head_of: Callable[[Value], str]) -> None:
        self._values = values
        self._head_of = head_of

    def is_doubtful(self, text: str, value: Value) -> bool:
        """Whether a text that is this value but for periods and accents may mean something else."""
        if value.kind in (Kind.INVALID, Kind.PLACEHOLDER) or DOTTED_INITIALS.fullmatch(value.text):
            return False
        if DOTTED_INITIALS.fullmatch(text):
            return not self._are_initials_of(text, self._head_of(value))
        if not _CODE.fullmatch(value.text):
            return False
        if _SHORTENED_WORD.fullmatch(text):  # `Aus.` is Austria as well as `AUS`
            heads = self._heads_by_first_letters.get(text[:_LONGEST_CODE].lower(), set())
            return bool(heads - {self._head_of(value)})
        return not text.isascii()  # no code has accents, so `Åre` is a word and not `ARE`

    def may_be_a_word(self, cell: str, value: Value) -> bool:
        """Whether a cell that matches a code in another case may as well be something else.

        A short list holds what its column is expected to hold, so only a long one leaves doubt.
        """
        text = cell.strip(" .")
        if text == value.text:
            return False
        if text in _ANSWERS_LIKE_CODES:
            return len(self._two_letter_codes) > _MANY_TWO_LETTER_CODES
        if not value.text.isupper():
            return text in _MISTAKEN_FOR_LANGUAGES and self._lists_languages
        return (text in _LIKE_CODES or bool(_MINOR_UNIT.fullmatch(text))) and self._has_many_codes

    def _are_initials_of(self, dotted: str, head: str) -> bool:
        """Whether dotted letters surely stand for the group that has this leading value.

        Periods say that each letter stands for a word. So a name in this group must have these
        initials, and no name in another may: `S.A.` is South Africa as well as Saudi Arabia.
        """
        letters = loose_key(key(closed_up(dotted)))
        heads = self._heads_by_initials.get(letters, set())
        may_be_a_note = bool(_NOTE_FOR_NO_VALUE.fullmatch(letters))
        if heads - {head}:
            return False
        if letters in _EVERYDAY_INITIALS or (may_be_a_note and dotted.islower()):
            return False
        if len(letters) == 2 and len(self._two_letter_codes) > _MANY_TWO_LETTER_CODES:
            return letters in _CUSTOMARY_COUNTRY_INITIALS
        if head in heads:
            return True
        if len(letters) > _LONGEST_CODE:  # too many letters for a coincidence
            return True
        if len(letters) == 2 and self._lists_states:  # people dot any state's code, as in `T.X.`
            return is_state_when_dotted(letters)
        # A group that has only a code has no name to check the initials against.
        return head not in self._names and not may_be_a_note

    @cached_property
    def _two_letter_codes(self) -> set[str]:
        texts = (value.text for value in self._values)
        return {text.lower() for text in texts if len(text) == 2 and text.isalpha()}

    @cached_property
    def _has_many_codes(self) -> bool:
        texts = (value.text for value in self._values)
        codes = [text for text in texts if len(text) == _LONGEST_CODE and text.isupper()]
        return len(codes) > _MANY_THREE_LETTER_CODES

    @cached_property
    def _lists_languages(self) -> bool:
        codes = self._two_letter_codes
        return len(codes) > _MANY_TWO_LETTER_CODES and codes >= _CODES_OF_NO_COUNTRY

    @cached_property
    def _lists_states(self) -> bool:
        """Whether the list has most of the codes of US states and Canadian provinces."""
        return has_most_states(self._two_letter_codes)

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        """The values that are names and not codes, under their group's leading value."""
        names = defaultdict(list)
        for value in self._values:
            if value.kind in (Kind.LEADING, Kind.SYNONYM) and _is_name(value.text):
                names[self._head_of(value)].append(value.text)
        return dict(names)

    @cached_property
    def _heads_by_initials(self) -> dict[str, set[str]]:
        return self._heads_by(_initials)

    @cached_property
    def _heads_by_first_letters(self) -> dict[str, set[str]]:
        return self._heads_by(lambda name: {_words(name)[0][:_LONGEST_CODE]})

    def _heads_by(self, short_forms: Callable[[str], set[str]]) -> dict[str, set[str]]:
        """Return, for each short form, the groups that have a name with that form."""
        heads = defaultdict(set)
        for head, names in self._names.items():
            for name in names:
                for short_form in short_forms(name):
                    heads[short_form].add(head)
        return heads


def _words(text: str) -> list[str]:
    return _WORD.findall(loose_key(key(text)))


def _is_name(text: str) -> bool:
    """Whether the text is a name, and not a code or an acronym such as `NY` or `NATO`."""
    words = _words(text)
    if len(words) != 1:
        return bool(words)
    return len(words[0]) > (_LONGEST_ACRONYM if text.isupper() else _LONGEST_CODE)


def _first_letters(words: list[str]) -> str:
    return "".join(word[0] for word in words)


def _initials(name: str) -> set[str]:
    """Return a name's initials, with and without its minor words.

    An acronym that starts the name counts too, as in `IBM Corp.`.
    """
    words = _words(name)
    major_words = [word for word in words if word not in _MINOR_WORDS]
    initials = {_first_letters(words), _first_letters(major_words)}
    if len(words) > 1 and _CODE.fullmatch(acronym := name.split()[0]):
        initials.add(acronym.lower())
    return initials
