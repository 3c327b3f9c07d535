import re
import unicodedata

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.freetext.tokens import token_lists, tokenize

PIECES = [*"ab sS1.,/&-'’@+#_\n\t!é—東😀\u0301\u00a0", "000", "word", "++"]
INITIALS = {".": 1, "/": 1, "&": 2}
WORD = "[a-zA-Z0-9_é\u0301]"
SUFFIX = (
    rf"(?<=[a-zA-Z])\+\+(?:(?=\d)|(?!{WORD}|[+#]))|(?<=[a-zA-Z])(?<!{WORD}.)[+#](?!{WORD}|[+#])"
)
RUN = re.compile(rf"(?:{SUFFIX}|{WORD})+")


def slow_tokens(text):
    """The rules of the module's docstring, one gap at a time."""
    runs = list(RUN.finditer(text))
    gaps = [text[a.end() : b.start()] for a, b in zip(runs, runs[1:], strict=False)]  # noqa: RUF007
    links = "".join(gap if gap in ("-", ".", "+", "@") else " " for gap in gaps)
    glued = set()
    for at, gap in enumerate(gaps):
        before, after = runs[at][0].encode(), runs[at + 1][0].encode()
        digits = before[-1:].isdigit(), after[:1].isdigit()
        address = links[at] != " " and "@" in links[:at].split(" ")[-1] + links[at:].split(" ")[0]
        if gap in ("'", "’") and after in (b"s", b"S"):
            glued.add(runs[at + 1].start())
        elif not before.endswith((b"+", b"#")) and (
            gap in ("-", "'", "’")
            or address
            or (all(digits) and (gap == "." or (gap == "," and len(after) == 3)))
            or (max(len(before), len(after)) <= INITIALS.get(gap, 0) and not any(digits))
        ):
            glued |= {runs[at].end(), runs[at + 1].start()}
    glued |= {at for run in runs for at in range(run.start() + 1, run.end())}
    glued -= {run.start() + plus.end() for run in runs for plus in re.finditer(r"\+(?=\d)", run[0])}
    tokens = []
    for at, character in enumerate(text):
        if at in glued:
            tokens[-1] += character
        elif not character.isspace() or re.search(r"\n\s*\n\Z", text[: at + 1]):
            tokens.append(character)
    return [unicodedata.normalize("NFC", token).replace("’", "'") for token in tokens]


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
def test_words(text, words):
    tokens = tokenize(pa.array([None, text]))
    assert [tokens.spellings[n] for n in tokens.ids if tokens.is_word[n]] == words.split()
    assert set(tokens.rows) == {1}
