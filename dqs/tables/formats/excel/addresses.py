"""The letters by which a spreadsheet names a column: A is the position 0, and AA is 26."""

from string import ascii_uppercase

from dqs.tables import limits

_LETTER_COUNT = len(ascii_uppercase)


def position_of(letters: str) -> int:
    """Turn a column's letters into its position."""
    number = 0
    for letter in letters.upper().replace("$", ""):
        number = _LETTER_COUNT * number + ord(letter) - ord("A") + 1
    if not 0 < number <= limits.COLUMNS:
        raise ValueError(f"it has a column {letters}")
    return number - 1


def letters_of(position: int) -> str:
    """Turn a column's position into its letters."""
    earlier, last = divmod(position, _LETTER_COUNT)
    return (letters_of(earlier - 1) if earlier else "") + ascii_uppercase[last]
