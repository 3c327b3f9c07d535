"""A table inside a Markdown code fence is read without the fence."""

import pytest

from dqs.errors import InputError
from tests.tables.formats.csv.reading import read


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("ending", ["```", "```\n\n", ""])
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("a,b\n1,```\n", [["a", "b"], ["1", "```"]]),
        ("a\n1\n", [["a"], ["1"]]),
        ('{"a": "1"}\n', [["a"], ["1"]]),
    ],
)
def test_a_fence_is_no_part_of_the_table(text, rows, ending, line_end):
    assert read(f"```text\n{text}{ending}".replace("\n", line_end)) == rows


@pytest.mark.parametrize(
    "text", ["```\na,b\n1,2\n```\nHope this helps!", "Here it is:\n\n```csv\na,b\n1,2\n```\n"]
)
def test_a_fence_amid_other_text_is_refused(text):
    with pytest.raises(InputError, match="code fence"):
        read(text)


def test_a_fence_inside_a_cell_is_kept():
    assert read('a,b\n1,"See:\n```\nx\n```\n"\n')[1] == ["1", "See:\n```\nx\n```\n"]
