"""Write the dictionary of word classes and plurals. Run: python -m scripts.build_lexicon

It is taken from lemminflect's table of lemmas, which comes from the SPECIALIST Lexicon. A line is
a word, the first letters of its classes (`p` for a name, `r` for an adverb) and any singular.
"""

import gzip
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

CLASSES = {"noun": "n", "verb": "v", "adj": "a", "adv": "r", "aux": "x"}
# Where the table's first reading is not the everyday one. None keeps the word as it is.
SINGULARS = {"leaves": "leaf", "axes": "axis", "media": None, "goods": None, "regalia": None}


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


if __name__ == "__main__":
    lines = [f"{word} {' '.join(parts)}".rstrip() for word, parts in sorted(entries().items())]
    target = Path(__file__).parent.parent / "dqs" / "terms" / "lexicon.txt.gz"
    target.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
