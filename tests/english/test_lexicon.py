"""Singulars from the dictionary."""

import pytest

from dqs.english import lexicon


@pytest.mark.parametrize(
    ("word", "single"),
    [
        ("mice", "mouse"),
        ("Stories", "Story"),
        ("glass", "glass"),
        ("CPUs", "CPU"),
        ("news", "news"),
        ("detectors", "detector"),
        ("smartphones", "smartphone"),
        ("lens", "lens"),
        ("AIDS", "AIDS"),
        ("BIOS", "BIOS"),
        ("UPS", "UPS"),
        ("PICK-UPS", "PICK-UP"),
        ("cola", "cola"),
    ],
)
def test_a_plural_becomes_singular_and_any_other_word_stays(word, single):
    assert lexicon.singular(word) == single
