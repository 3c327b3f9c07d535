"""The fast tokeniser, held to examples and to a slow twin."""

import re
import unicodedata
from itertools import pairwise

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.english.tokens import token_lists, tokenize

PIECES = [*"ab sS1.,/&-'’@+#_\n\t!é—東😀\u0301\u00a0", "000", "word", "++"]
INITIALS = {".": 1, "/": 1, "&": 2}
WORD = "[a-zA-Z0-9_é\u0301]"
SUFFIX = (
    rf"(?<=[a-zA-Z])\+\+(?:(?=\d)|(?!{WORD}|[+#]))|(?<=[a-zA-Z])(?<!{WORD}.)[+#](?!{WORD}|[+#])"
)
RUN = re.compile(rf"(?:{SUFFIX}|{WORD})+")


def slow_tokens(text):
    """Apply the rules that `boundaries` describes, one character at a time."""
    continuing = positions_inside_tokens(text)
    tokens = []
    for position, character in enumerate(text):
        ends_blank_line = re.search(r"\n\s*\n\Z", text[: position + 1])
        if position in continuing:
            tokens[-1] += character
        elif not character.isspace() or ends_blank_line:
            tokens.append(character)
    return [unicodedata.normalize("NFC", token).replace("’", "'") for token in tokens]


def positions_inside_tokens(text):
    """Find the characters that go on with the token before them."""
    runs = list(RUN.finditer(text))
    gaps = [text[before.end() : after.start()] for before, after in pairwise(runs)]
    links = "".join(gap if gap in ("-", ".", "+", "@") else " " for gap in gaps)
    positions = set()
    for number, (before, after) in enumerate(pairwise(runs)):
        chain = links[:number].split(" ")[-1] + links[number:].split(" ")[0]
        in_address = links[number] != " " and "@" in chain
        if gaps[number] in ("'", "’") and after[0] in ("s", "S"):
            positions.add(after.start())
        elif joins(before[0].encode(), gaps[number], after[0].encode(), in_address):
            positions |= {before.end(), after.start()}
    for run in runs:
        positions |= set(range(run.start() + 1, run.end()))
        positions -= {run.start() + plus.end() for plus in re.finditer(r"\+(?=\d)", run[0])}
    return positions


def joins(before, gap, after, in_address):
    """Tell whether the gap makes one word of the runs around it, which are given as bytes."""
    if before.endswith((b"+", b"#")):
        return False
    digits = before[-1:].isdigit(), after[:1].isdigit()
    in_number = all(digits) and (gap == "." or (gap == "," and len(after) == 3))
    in_initials = not any(digits) and max(len(before), len(after)) <= INITIALS.get(gap, 0)
    return gap in ("-", "'", "’") or in_address or in_number or in_initials


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), max_size=5))
def test_the_tokeniser_equals_its_slow_twin(texts):
    assert token_lists(texts) == [slow_tokens(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Model XX-Z1 is read-only.", "Model XX-Z1 is read-only"),
        ("Write to a.b+c@d-e.example, now", "Write to a.b+c@d-e.example now"),
        ("The café’s U.S. owners' 1,000.5 don't", "The café U.S owners 1,000.5 don't"),
        (
            "(See http://a.example/b?c=1.) or my.Shop.COM.",
            "See http://a.example/b?c=1 or my.Shop.COM",
        ),
        ("AT&T and/or A/C XX\u2011Z1 free\u00adzer", "AT&T and or A/C XX-Z1 freezer"),
        ("C/C++, C#/.NET (.net) or F#.", "C C++ C# .NET .net or F#"),
        ("C++17 C++'s C++-based C#.NET ASP.NET", "C++ 17 C++ C++ based C# .NET ASP.NET"),
        (
            "Node.js A+ Notepad++ part# a+b so...net .nets",
            "Node.js A+ Notepad++ part a b so net nets",
        ),
        ("stopped.Door--broken ___", "stopped Door broken"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
    ],
)
def test_a_text_is_split_into_these_words(text, words):
    tokens = tokenize(pa.array([None, text]))
    assert [tokens.spellings[id] for id in tokens.ids if tokens.is_word[id]] == words.split()
    assert set(tokens.rows) == {1}
