"""Measure the type `us-address` against labelled addresses, and beside the usaddress library.

usage: python -m tests.benchmarks.addresses DATA_FOLDER [--show]

`--show` prints the development half's disagreements. The other half is kept for scoring.
"""

import csv
import re
import sys
import time
import zlib
from itertools import groupby, pairwise
from pathlib import Path
from statistics import mean

import usaddress

from dqs.valuetypes.addresses.usps.address_type import UsAddressType
from dqs.valuetypes.protocol import TypeOptions
from tests.benchmarks import harness
from tests.valuetypes.addresses.usps import test_standard_form

SPELLED_DIRECTION = re.compile("(?:NORTH|SOUTH)(?:EAST|WEST)?|EAST|WEST")
DIRECTION_LABELS = "StreetNamePreDirectional", "StreetNamePostDirectional"
ABBREVIATED_LABELS = "StreetNamePostType", "OccupancyType", "SubaddressType", *DIRECTION_LABELS
# The table of street words lacks these spellings.
MORE_ABBREVIATIONS = {
    "BLD": "BLDG",
    "BLG": "BLDG",
    "CRT": "CT",
    "EXPWY": "EXPY",
    "FLR": "FL",
    "HEIGHTS": "HTS",
    "HGWY": "HWY",
    "SO": "S",
}
BOX_SPELLINGS = {
    "POBOX": "PO BOX",
    "POBX": "PO BOX",
    "POB": "PO BOX",
    "POSTOFFICEBOX": "PO BOX",
    "RR": "RR",
    "RURALROUTE": "RR",
}


class LabelWriter:
    """Writes the form that labels imply. Its abbreviations come from the data, and not from dqs."""

    def __init__(self, data):
        with (data / "reference/usps-street-words.csv").open(encoding="utf-8") as file:
            self._abbreviations = {row["full"]: row["abb"] for row in csv.DictReader(file)}
        self._abbreviations |= MORE_ABBREVIATIONS

    def write(self, labelled_words):
        runs = groupby(labelled_words, key=lambda labelled: labelled[1])
        return " ".join(self._run(label, [word for word, _ in run]) for label, run in runs)

    def _run(self, label, words):
        words = re.sub(r"[,#]", " ", " ".join(words).upper().replace(".", "")).split()
        if label in ("USPSBoxType", "USPSBoxGroupType"):
            return BOX_SPELLINGS.get("".join(words), " ".join(words))
        if label in DIRECTION_LABELS:
            words = ["N" if word == "NO" else word for word in words]
        if label in ABBREVIATED_LABELS:
            words = [self._abbreviations.get(word, word) for word in words]
        return " ".join(words)


def letters_and_digits(text):
    """Labels say nothing of spaces and punctuation, so those are not compared."""
    return re.sub(r"[\W_]", "", text)


def is_loosely_labelled(row):
    """Whether the labels contradict the rest of the set, in one of the two commonest ways.

    They make `North` a name in `615 North 8th Avenue`, or `Highway` a suffix in `Highway 27`.
    """
    words, labels = row["address"].upper().split(), row["labels"].split()
    first = 1 if labels[0] == "AddressNumber" else 0
    opens_longer_name = labels[first : first + 2] == ["StreetName", "StreetName"]
    if opens_longer_name and SPELLED_DIRECTION.fullmatch(words[first]):
        return True
    return any(
        word == "HIGHWAY" and label == "StreetNamePostType" and next_label == "StreetName"
        for word, (label, next_label) in zip(words, pairwise(labels), strict=False)
    )


def score(name, standardize, rows, writer, show=False):
    """Report how many addresses are standardized, and how many of those agree with the labels."""
    start = time.process_time()
    outputs = [standardize(row["address"]) for row in rows]
    microseconds = (time.process_time() - start) / len(rows) * 1e6
    agreements = []
    sound_agreements = []
    for row, output in zip(rows, outputs, strict=True):
        expected = writer.write(zip(row["address"].split(), row["labels"].split(), strict=True))
        agrees = letters_and_digits(output or "") == letters_and_digits(expected)
        if show and not agrees:
            print(f"  {row['address']}\n    dqs:    {output}\n    labels: {expected}")
        if output is not None:
            agreements.append(agrees)
            if not is_loosely_labelled(row):
                sound_agreements.append(agrees)
    harness.report(
        f"{name} ({len(rows)})",
        f"{len(agreements) / len(rows):6.1%} standardized, {mean(agreements):6.1%} agree,"
        f" {mean(sound_agreements):6.1%} without loose labels, {microseconds:4.0f} µs each",
    )


def compare_on_written_cases(name, standardize):
    """Score a reader on the cases of the tests, which are model-labelled and favour dqs."""
    cases = []
    for test in vars(test_standard_form).values():
        for mark in getattr(test, "pytestmark", []):
            _, test_cases = mark.args
            cases += test_cases
    right = [
        cell
        for cell, expected in cases
        if letters_and_digits(standardize(cell) or "") == letters_and_digits(expected)
    ]
    harness.report(
        f"{name}, the tests' cases ({len(cases)})", f"{len(right) / len(cases):6.1%} agree"
    )


def main(data, show):
    with (data / "tables/us-addresses.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    halves = {"development half": [], "held-out half": []}
    for row in rows:
        is_held_out = zlib.crc32(row["address"].encode()) % 2
        halves["held-out half" if is_held_out else "development half"].append(row)
    writer = LabelWriter(data)
    address_type = UsAddressType(TypeOptions())
    address_type.read("27 Washington")  # loads the lists of towns and names
    readers = {
        "dqs": lambda address: address_type.read(address).value,
        "usaddress": lambda address: writer.write(usaddress.parse(address)),
    }
    for reader, standardize in readers.items():
        compare_on_written_cases(reader, standardize)
        for half, half_rows in halves.items():
            is_shown = show and reader == "dqs" and half == "development half"
            score(f"{reader}, {half}", standardize, half_rows, writer, is_shown)


if __name__ == "__main__":
    main(Path(sys.argv[1]), show="--show" in sys.argv)
