"""Making up the typos and rewordings that guessing is fitted and measured on."""

import random
import re
import string

KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
VOWELS = "aeiou"
NOTES = "main", "other", "USA", "former", "head office", "region", "2", "HQ"
SHARE_IN_FIRST_LETTER = 0.04
SHARE_OF_SWAPS = 0.18


def reworded(text: str, rng: random.Random) -> str:
    """Respace a name, shorten or drop a word, move its last word to the front, or add a note."""
    words = re.split(r"[ -]+", text)
    position = rng.randrange(len(words))
    before, after = words[:position], words[position + 1 :]
    note = rng.choice(NOTES)
    respaced = rng.choice([" ", "-", ""]).join(words)
    shortened = " ".join([*before, words[position][: rng.randint(1, 5)] + ".", *after])
    other_length = " ".join([*before, *after]) if len(words) > 2 else f"The {text}"
    inverted = f"{words[-1]}, {' '.join(words[:-1])}" if len(words) > 1 else text
    annotated = rng.choice([f"{text} ({note})", f"{text}, {note}", f"{text} {note}"])
    return rng.choice([respaced, shortened, other_length, inverted, annotated])


def mistyped(text: str, alphabet: list[str], rng: random.Random) -> str:
    """Make one slip in a text. Now and then the slip happens to leave it as it was."""
    is_in_first_letter = rng.random() < SHARE_IN_FIRST_LETTER or len(text) < 2
    position = 0 if is_in_first_letter else rng.randrange(1, len(text))
    before, meant, after = text[:position], text[position : position + 1], text[position + 1 :]
    nearby_key = rng.choice(keys_around(meant) or alphabet)
    any_letter = rng.choice(alphabet)
    vowel_or_key = rng.choice(VOWELS) if meant in VOWELS else nearby_key
    if rng.random() < SHARE_OF_SWAPS:
        return before + after[:1] + meant + after[1:]
    frequencies = {
        "": 25,
        meant * 2: 10,
        nearby_key: 10,
        vowel_or_key: 12,
        any_letter: 8,
        meant + nearby_key: 8,
        any_letter + meant: 8,
    }
    [typed] = rng.choices(list(frequencies), list(frequencies.values()))
    return before + typed + after


def keys_around(character: str) -> str:
    """Return a letter's key with those to its left and right, or nothing for another character."""
    if character.lower() not in string.ascii_lowercase:
        return ""
    position = KEYBOARD.index(character.lower())
    return KEYBOARD[max(position - 1, 0) : position + 2].replace(" ", "")
