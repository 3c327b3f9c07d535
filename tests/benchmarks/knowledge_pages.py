"""The pages of combinations, relations and exclusions, at 1,000 and at 200,000 of each.

python -m tests.benchmarks.knowledge_pages [LARGE_SIZE]
"""

import sys
from itertools import count

import pandas as pd

import dqs
from tests.benchmarks.value_pages import compare_sizes


def fill(kb, size):
    dqs.kb.create(kb)
    for name in "part", "bin", "street":
        dqs.domain.create(kb, name, unknown="correct")
    parts = [f"Gadget{number}" for number in range(size)]
    dqs.composite.create(kb, "stock", "part", "bin")
    dqs.composite.import_(kb, "stock", pd.DataFrame({"part": parts, "bin": "A1"}))
    dqs.relation.import_(kb, "street", [(part, "Thing") for part in parts])
    dqs.exclusion.import_(kb, parts)


def actions(client, kb):
    """What a steward does, by its title."""
    stock = f"kbs/{kb}/composites/stock"
    numbers = count()
    return {
        "the last page of combinations": lambda: client.get(f"/{stock}?page=1000000"),
        "a search of combinations": lambda: client.get(f"/{stock}?search=get417"),
        "a page of relations": lambda: client.get(f"/kbs/{kb}/relations/street"),
        "a page of exclusions": lambda: client.get(f"/kbs/{kb}/exclusions"),
        "add a combination": lambda: client.post(
            f"{stock}/combinations", json={"values": [f"Gizmo{next(numbers)}", "B2"]}
        ),
    }


if __name__ == "__main__":
    compare_sizes(fill, actions, *sys.argv[1:])
