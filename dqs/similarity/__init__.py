"""Finding texts that are alike, and naming the edits between two of them.

- `EditIndex` finds the texts that are at most `MAX_EDITS` edits from a query, and misses none.
- `TrigramIndex` finds texts that share rare runs of three characters with a query, however many
  edits apart they are.
- `name_edits` says what each edit between two texts is, such as a swap or a missing vowel.

Texts are compared exactly as they are given, so a caller first removes what should not count, such
as case. An index takes many queries in one call, and answers with positions in its list of texts.
"""

from dqs.similarity.edit_index import MAX_EDITS, EditIndex, Neighbours
from dqs.similarity.edits import EDIT_TYPES, Edit, EditType, name_edits
from dqs.similarity.trigram_index import TrigramIndex

__all__ = [
    "EDIT_TYPES",
    "MAX_EDITS",
    "Edit",
    "EditIndex",
    "EditType",
    "Neighbours",
    "TrigramIndex",
    "name_edits",
]
