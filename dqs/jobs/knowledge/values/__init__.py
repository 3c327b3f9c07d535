"""Jobs on the values of a domain."""

from dqs.jobs.knowledge.values.checking import UnknownTargetError
from dqs.jobs.knowledge.values.editing import (
    add,
    add_each,
    correct,
    invalid,
    lead,
    list_values,
    mark,
    merge,
    placeholder,
    remove,
    rename,
)
from dqs.jobs.knowledge.values.lists import import_, preview_import

__all__ = [
    "UnknownTargetError",
    "add",
    "add_each",
    "correct",
    "import_",
    "invalid",
    "lead",
    "list_values",
    "mark",
    "merge",
    "placeholder",
    "preview_import",
    "remove",
    "rename",
]
