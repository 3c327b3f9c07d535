"""Write the dictionary of word classes and plurals. Run: python -m scripts.build_lexicon

A line is a word, the letters of its classes (see `lexicon.classes`) and any singular. These come
from lemminflect's table of lemmas, which comes from the SPECIALIST Lexicon. SCOWL (Debian's package
`scowl`) adds the regular plurals that the table lacks, the names that look like plurals (AIDS,
Windows), and the codes that spell a word (IN).
"""

import gzip
from collections import defaultdict
from importlib.resources import files
from typing import NamedTuple

from dqs.english.lexicon import CODE_CLASS, NAME_CLASS, regular_plural
from scripts import scowl
from scripts.package_data import write_lines

CLASS_LETTERS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r", "aux": "x"}
# For these words, the table's first lemma is not the everyday reading.
BETTER_SINGULARS = {"leaves": "leaf", "axes": "axis"}
NOT_PLURALS = {"chili", "chilli", "cola", "goods", "media", "regalia"}
PLURAL_ENDINGS = ("s", "men", "a", "ae", "i", "x", "ice", "eet", "eeth", "eese", "ren", "xen")
# SCOWL would make these the plurals of nouns such as `ala` and `our`.
NOT_NOUNS = {"alas", "hers", "ours", "theirs", "yours"}
SHORTEST_WORD = 3
LONGEST_CODE = 3


class Entry(NamedTuple):
    """What the dictionary says of a word."""

    classes: str = ""
    singular: str = ""


def lemminflect_entries() -> dict[str, Entry]:
    """Read the classes and the singulars of single words from lemminflect's table."""
    table = gzip.decompress((files("lemminflect") / "resources/lemma_lu.csv.gz").read_bytes())
    classes = defaultdict(set)
    noun_lemmas = {}
    for line in table.decode().splitlines():
        word, word_class, lemmas = line.split(",")
        if " " in word + lemmas:
            continue
        classes[word.lower()].add(CLASS_LETTERS[word_class] if word.islower() else NAME_CLASS)
        lemma = lemmas.split("/")[0]
        if word_class == "noun" and word.islower() and lemma != word:
            noun_lemmas[word] = lemma.lower()
    singulars = true_singulars(noun_lemmas | BETTER_SINGULARS)
    return {
        word: Entry("".join(sorted(letters)), singulars.get(word, ""))
        for word, letters in classes.items()
    }


def true_singulars(lemmas: dict[str, str]) -> dict[str, str]:
    """Keep the lemmas that are singulars. Some are only another spelling: `colour`, `color`."""
    singulars = {
        word: lemma
        for word, lemma in lemmas.items()
        if word not in NOT_PLURALS and len(word) >= SHORTEST_WORD and word.endswith(PLURAL_ENDINGS)
    }
    return {word: lemma for word, lemma in singulars.items() if lemma and lemma not in singulars}


def missing_plurals(known: dict[str, Entry]) -> dict[str, Entry]:
    """Find the regular plurals that SCOWL has, unless they are words in their own right."""
    words = scowl.entries(["words", "abbreviations"], 80)
    names = {name.lower() for name in scowl.entries(["upper", "proper-names"], 50)} | NOT_NOUNS
    # A noun is a word that has a possessive. So `lens`, which has one, is no plural.
    nouns = {word.removesuffix("'s") for word in words if word.endswith("'s") and word.islower()}
    plurals = {}
    for noun in sorted(nouns, key=lambda noun: (len(noun), noun)):
        plural = regular_plural(noun)
        if plural not in words or len(noun) < SHORTEST_WORD or plural.endswith("ics"):
            continue
        entry = known.get(plural, Entry())
        is_listed = entry.singular or set(entry.classes) & set("anr")
        if not (is_listed or plural in nouns or plural in names):
            plurals[plural] = Entry(entry.classes, singular=noun)
    return plurals


def names_like_plurals(known: dict[str, Entry]) -> dict[str, Entry]:
    """Find names such as `Windows`. `Democrats` is none, being only the plural of `Democrat`."""
    listed = scowl.entries(["upper", "abbreviations", "proper-names"], 50)
    capitalized = {word for word in listed if not word.islower()}
    names = {}
    for word in capitalized:
        singular = known.get(word.lower(), Entry()).singular
        if singular and singular.title() not in capitalized:
            names[word] = Entry(NAME_CLASS)
    return names


def codes_that_spell_words() -> dict[str, Entry]:
    """List the short everyday words in capitals."""
    everyday = scowl.entries(["words"], 40)
    words = (word for word in everyday if len(word) <= LONGEST_CODE and word.isalpha())
    return {word.upper(): Entry(CODE_CLASS) for word in words}


def main() -> None:
    """Build the dictionary, and write it into the package."""
    entries = lemminflect_entries()
    entries |= missing_plurals(entries)
    entries |= codes_that_spell_words() | names_like_plurals(entries)
    lines = [f"{word} {' '.join(entry)}".rstrip() for word, entry in sorted(entries.items())]
    write_lines("english/lexicon.txt.gz", lines)


if __name__ == "__main__":
    main()
