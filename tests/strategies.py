"""Hypothesis strategies for random cells and domains.

A domain is built by the same edits that users make. The texts come from a few pieces, so that they
often differ only in case, accents, periods or hidden characters.
"""

from contextlib import suppress

from hypothesis import strategies as st

from dqs.errors import DqsError
from dqs.knowledge.records import Domain, Kind, Rewrite, Rule, Settings
from dqs.knowledge.relations import Relations
from dqs.knowledge.value_edits import Groups

WORDS = ["Ave", "Ave.", "avenue", "St", "st.", "Street", "N.", "12", "York", "New"]
WORDS += ["Québec", "quebec", "Tennessee", "Tennesee", "ß", "İ"]
WORDS += ["N.Y.", "NY", "Ｓｔ", "Ave\u200b", "1–2", "1-2", "McD", "Lane", "III"]
HIDDEN = ["\u00a0", "\u200b", "\u200d", "\u200f", "\ufe0f"]
PIECES = st.sampled_from(
    [*WORDS, *HIDDEN, "N/A", "=1", '"', ",", ".", "\r", "\n", "e\u0301", "’", "中", "ب", "❤"]
)

phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=2).map(" ".join)
texts = st.one_of(
    phrases,
    st.lists(st.one_of(PIECES, st.just(" ")), max_size=6).map("".join),
    st.lists(PIECES, max_size=4).map(" ".join),
    st.text(max_size=4),
)
cells = st.lists(st.one_of(st.none(), texts, texts.map(str.upper)), max_size=25)

settings = st.builds(
    Settings,
    description=st.sampled_from(["", 'a "b"\r\n\\']),
    unknown=st.sampled_from([None, "new", "invalid", "correct"]),
    leading=st.booleans(),
    guess=st.booleans(),
    auto_correct=st.sampled_from([None, 0.5, 1]),
    suggest=st.sampled_from([None, 0.1]),
    required=st.booleans(),
    case_sensitive=st.booleans(),
    keep_case=st.booleans(),
    format=st.sampled_from([None, "upper", "lower", "title"]),
)

rule_texts = st.sampled_from(
    [
        "length <= 6",
        "not contains 'st '",
        "in (Ave, 'new york') or is numeric",
        "contains pattern aaa",
        "not contains –",
    ]
)

# Some of these never settle, undo each other, empty a cell, or change what relations write.
rewrites = st.lists(
    st.sampled_from(
        [
            Rewrite("periods", r"\.", ""),
            Rewrite("long", "St", "Street"),
            Rewrite("short", "(?i)street", "St"),
            Rewrite("swap", r"(\S+) (\S+)", r"\2 \1"),
            Rewrite("last word", r" \S+$", ""),
            Rewrite("digits", r"\d", ""),
            Rewrite("dash", "-", "–"),
            Rewrite("capitals", "AVE", "Avenue"),
            Rewrite("double", ".+", r"\0\0"),
        ]
    ),
    max_size=3,
    unique=True,
).map(tuple)


def _add_or_respell(groups, text, other):
    groups.add(text)
    groups.lead(text)


EDITS = {
    "add": _add_or_respell,
    "synonym": lambda groups, text, other: groups.add(text, [other]),
    "correct": lambda groups, text, other: groups.correct(text, other),
    "invalid": lambda groups, text, other: groups.mark(text, Kind.INVALID),
    "placeholder": lambda groups, text, other: groups.mark(text, Kind.PLACEHOLDER),
    "merge": lambda groups, text, other: groups.merge(text, [other]),
    "lead": lambda groups, text, other: groups.lead(text),
    "remove": lambda groups, text, other: groups.remove([text]),
}
_spellings = st.one_of(st.sampled_from(WORDS), texts)
edits = st.lists(st.tuples(st.sampled_from(list(EDITS)), _spellings, _spellings), max_size=15)


def edited(values, case_sensitive, edit):
    """Return the values after an edit, or as they were if it is refused."""
    name, first, second = edit
    groups = Groups(values, case_sensitive)
    try:
        EDITS[name](groups, first, second)
    except DqsError:
        return values
    return tuple(groups)


@st.composite
def domains(draw, name="d"):
    """Draw a text domain with settings, values, term relations, rules and rewrites."""
    chosen = draw(settings)
    values = ()
    relations = ()
    for edit in draw(edits):
        values = edited(values, chosen.case_sensitive, edit)
    for relation in draw(st.lists(st.tuples(phrases, phrases, st.booleans()), max_size=4)):
        with suppress(DqsError):
            trial = Relations(relations)
            trial.add(*relation)
            trial.check()
            relations = tuple(trial)
    drawn_texts = draw(st.lists(rule_texts, max_size=2))
    rules = tuple(Rule(f"r{number}", text) for number, text in enumerate(drawn_texts))
    return Domain(
        name,
        settings=chosen,
        values=values,
        relations=relations,
        rules=rules,
        rewrites=draw(rewrites),
    )
