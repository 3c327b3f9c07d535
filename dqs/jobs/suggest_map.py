"""Suggesting a domain for each column of a table, from its name and its first cells."""

from collections import Counter
from typing import NamedTuple

from rapidfuzz import fuzz, utils

from dqs.cleansing.judge import RELATION, Judge
from dqs.cleansing.plan import Compiled
from dqs.cleansing.verdict import Status, Step
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.text.cells import as_text, columns_of

_SAMPLE_ROWS = 200
_EXAMPLES = 3
_MOST_COLUMNS = 200
_LEAST_FIT = 0.5


class Suggestion(NamedTuple):
    column: str
    domain: str | None
    examples: list[str]


def suggest_map(source: Source, compiled: Compiled) -> list[Suggestion]:
    judges = [compiled.domain(domain.name) for domain in compiled.kb.domains]
    with open_table(source) as table:
        samples: list[list[str]] = [[] for _ in table.columns]
        rows = 0
        for batch in table.batches:
            for sample, column in zip(
                samples, columns_of(batch[: _SAMPLE_ROWS - rows]), strict=True
            ):
                sample += [
                    cell[:200] for cell in as_text(column).drop_null().to_pylist() if cell.strip()
                ]
            if (rows := rows + len(batch)) >= _SAMPLE_ROWS:
                break
    members = {member for composite in compiled.kb.composites for member in composite.members}
    found, best_fits = [], []
    for position, (name, cells) in enumerate(zip(table.names, samples, strict=True)):
        fits = {
            judge.name: _fit(name, cells, judge) for judge in judges if position < _MOST_COLUMNS
        }
        best = max(fits, key=fits.__getitem__, default=None)
        examples = [cell for cell, _ in Counter(cells).most_common(_EXAMPLES)]
        best_fits.append(fits[best] if best else 0)
        found.append(Suggestion(name, best if best_fits[-1] >= _LEAST_FIT else None, examples))
    # A composite domain takes one column for each member, so only the best is suggested.
    taken = set()
    for position in sorted(range(len(found)), key=lambda position: -best_fits[position]):
        if (domain := found[position].domain) in taken:
            found[position] = found[position]._replace(domain=None)
        elif domain in members:
            taken.add(domain)
    return [each for each in found if each.column]


def _fit(name: str, cells: list[str], judge: Judge) -> float:
    """The share of cells that the domain recognises, with a bonus for a like name."""
    recognised = 0.0
    for verdict in judge.judge(cells, guessing=False):
        if verdict.step in (Step.STORED, Step.LOOSE, Step.RELATION):
            # Of two domains that know the cells, the one that writes them as they are fits better.
            recognised += bool(verdict.output) * (1 if verdict.status is Status.CORRECT else 0.95)
        elif verdict.reason == RELATION:
            recognised += 2  # many addresses have no suffix, or the right one
        elif verdict.status is not Status.INVALID and (judge.rules or judge.is_typed):
            recognised += 0.4
    alike = fuzz.token_set_ratio(name, judge.name, processor=utils.default_process) / 100
    return min(recognised / max(len(cells), 1), 1) + 0.5 * (alike >= 0.85)
