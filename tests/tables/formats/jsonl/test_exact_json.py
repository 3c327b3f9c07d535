"""JSON keeps every digit of a number, and what dqs cannot carry is refused."""

from decimal import Decimal

import pytest

from dqs.errors import InputError
from dqs.tables.formats.jsonl.exact_json import MAX_DEPTH, Decoder, encode


@pytest.mark.parametrize("number", ["0.1", "12345678901234567890.12", "1E+400", "1E-400"])
def test_a_number_is_written_back_as_the_same_number(number):
    assert Decimal(encode(Decoder().decode(number))) == Decimal(number)


@pytest.mark.parametrize("exponent", ["401", "999999999", "9" * 23, "-" + "9" * 23])
def test_a_number_out_of_range_is_refused(exponent):
    with pytest.raises(ValueError, match="out of range"):
        Decoder().decode(f"[1e{exponent}]")


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a": ', "}")])
def test_nesting_is_carried_up_to_a_limit_and_refused_beyond(opening, closing):
    def nested(depth):
        return f"{opening * depth}1{closing * depth}"

    assert encode(Decoder().decode(nested(MAX_DEPTH))) == nested(MAX_DEPTH)
    for depth in MAX_DEPTH + 1, 600, 100_000:
        with pytest.raises(ValueError, match="nested over"):
            Decoder().decode(nested(depth))


def test_brackets_in_text_and_side_by_side_are_no_nesting():
    document = ["[" * 500, *([[]] * 500)]
    assert Decoder().decode(encode(document)) == document


def test_a_cell_too_deep_to_write_is_an_error():
    cell = []
    for _ in range(5000):
        cell = [cell]
    with pytest.raises(InputError, match="nested over"):
        encode(cell)
