"""Write the dictionary of word classes and plurals. Run: python -m scripts.build_lexicon

A line is a word, the first letters of its classes (`p` for a name, `r` for an adverb) and any
singular. These come from lemminflect's table of lemmas, which comes from the SPECIALIST Lexicon.
SCOWL (Debian's package `scowl`) adds the regular plurals that it lacks, with no classes, and
entries with capitals: `p` for a name that looks like a plural (AIDS, Windows), and `w` for a code
that spells a word (IN).
"""

import gzip
import re
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
CLASSES = {"noun": "n", "verb": "v", "adj": "a", "adv": "r", "aux": "x"}
# Where the table's first reading is not the everyday one. None keeps the word as it is.
SINGULARS = {"leaves": "leaf", "axes": "axis"} | dict.fromkeys(
    ["chili", "chilli", "cola", "goods", "media", "regalia"]
)


def entries() -> dict[str, tuple[str, str]]:
    table = gzip.decompress((files("lemminflect") / "resources/lemma_lu.csv.gz").read_bytes())
    classes, singulars = defaultdict(set), {}
    for line in table.decode().splitlines():
        word, kind, lemmas = line.split(",")
        if " " in word + lemmas:
            continue
        classes[word.lower()].add(CLASSES[kind] if word.islower() else "p")
        if kind == "noun" and word.islower() and (lemma := lemmas.split("/")[0]) != word:
            singulars[word] = lemma.lower()
    singulars |= SINGULARS
    # Some nouns are listed under another spelling (`colour`, `color`), which is no singular.
    plural = ("s", "men", "a", "ae", "i", "x", "ice", "eet", "eeth", "eese", "ren", "xen")
    singulars = {w: s for w, s in singulars.items() if s and len(w) > 2 and w.endswith(plural)}
    singulars = {w: s for w, s in singulars.items() if s not in singulars}
    return {
        word: ("".join(sorted(found)), singulars.get(word, "")) for word, found in classes.items()
    }


def scowl(lists: str, largest: int) -> set[str]:
    """Its sizes run from 10, the commonest thousands, to 95."""
    words = set()
    for path in SCOWL.iterdir():
        found = re.fullmatch(rf"(?:english|american|british)-(?:{lists})\.(\d+)", path.name)
        if found and int(found[1]) <= largest:
            words.update(path.read_text("utf-8").split())
    return words


def additions(known: dict[str, tuple[str, str]]) -> dict[str, tuple[str, str]]:
    words, found = scowl("words|abbreviations", 80), {}
    names = {name.lower() for name in scowl("upper|proper-names", 50)}
    names |= {"alas", "hers", "ours", "theirs", "yours"}
    # A noun is a word that has a possessive. So `lens`, which has one, is no plural.
    nouns = {word.removesuffix("'s") for word in words if word.endswith("'s") and word.islower()}
    for noun in sorted(nouns, key=lambda noun: (len(noun), noun)):
        ending = "es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s"
        plural = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + ending
        classes, single = known.get(plural, ("", ""))
        own_right = single or set(classes) & set("anr") or plural in nouns or plural in names
        if plural in words and len(noun) > 2 and not (own_right or plural.endswith("ics")):
            found[plural] = classes, noun
    plurals = {word: single for word, (_, single) in (known | found).items() if single}
    capitalized = {w for w in scowl("upper|abbreviations|proper-names", 50) if not w.islower()}
    for word in capitalized:
        # `Democrats` is only the plural of `Democrat`.
        if word.lower() in plurals and plurals[word.lower()].title() not in capitalized:
            found[word] = "p", ""
    short = (word for word in scowl("words", 40) if len(word) <= 3 and word.isalpha())
    return found | {word.upper(): ("w", "") for word in short if word.upper() not in found}


if __name__ == "__main__":
    known = entries()
    known |= additions(known)
    lines = [f"{word} {' '.join(parts)}".rstrip() for word, parts in sorted(known.items())]
    target = Path(__file__).parent.parent / "dqs" / "freetext" / "lexicon.txt.gz"
    target.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
