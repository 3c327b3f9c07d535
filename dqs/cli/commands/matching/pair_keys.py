"""`dqs pair review`, which goes through pairs of records in the terminal, one key for each."""

import sys
from collections import deque
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dqs.cli.terminal.keyboard import read_key, telling_errors
from dqs.cli.terminal.printing import tell, visible
from dqs.errors import counted
from dqs.jobs.pairs import deciding, sheets, transfer
from dqs.jobs.pairs.sheets import SheetRow
from dqs.jobs.session import Session
from dqs.text.differences import stretches

_KEYS = "[s]ame [d]ifferent  [space] skip [u]ndo [q]uit"
_IS_SAME = {"s": True, "d": False}
_LONGEST_CELL = 300
_DIFFERENCE_STYLE = "bold reverse"
# The marks say what the style says, to a terminal or a reader that shows none.
_MARKS = {"same": "=", "similar": "~", "different": "x"}


def walk(session: Session, kb: str, table: str, rows: Sequence[SheetRow]) -> int:
    """Show one pair after another and act on a key. Return how many pairs were decided."""
    waiting = deque(rows)
    decided: list[tuple[SheetRow, Sequence[int]]] = []
    tell(_KEYS)
    # The walk goes on after the last pair, so that its decision too can be undone.
    while True:
        if waiting:
            _show(waiting[0], left=len(waiting))
        else:
            tell("")
            tell("That was the last pair. [u]ndo, or any other key to end.")
        pressed = read_key()
        if pressed == "q" or (not waiting and pressed != "u"):
            return sum(len(ids) for _, ids in decided)
        with telling_errors():
            if pressed == " ":
                waiting.popleft()
            elif pressed in _IS_SAME:
                is_same = _IS_SAME[pressed]
                result = transfer.decide_row(session, kb, table, waiting[0], is_same=is_same)
                decided.append((waiting.popleft(), result.ids))
                tell(f"  Done: {deciding.SAME if is_same else deciding.DIFFERENT}.")
            elif pressed == "u" and decided:
                row, ids = decided.pop()
                undone = deciding.undo(session, kb, *ids) if ids else 0
                waiting.appendleft(row)
                tell(f"  Undid {counted(undone, 'decision')}.")
            else:
                tell(_KEYS)


def _show(row: SheetRow, left: int) -> None:
    """Print the two records side by side, with a mark for how each column agrees."""
    pair = row.pair()
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in pair.key, pair.first, "", pair.second:
        table.add_column(Text(visible(heading)), overflow="fold")
    for cells in row.cell_pairs():
        first = _with_differences_marked(cells.first, cells.second)
        second = _with_differences_marked(cells.second, cells.first)
        mark = _MARKS.get(cells.agreement, "")
        table.add_row(Text(visible(cells.column)), first, mark, second)
    tell("")
    tell(f"{row.cell(sheets.STATUS)}, confidence {row.cell(sheets.CONFIDENCE)} ({left:,} left)")
    Console(file=sys.stderr).print(table)
    tell(f"  {row.cell(sheets.REASON)}")


def _with_differences_marked(cell: str, other: str) -> Text:
    """Highlight the words of a cell that the other lacks."""
    text = Text()
    for stretch in stretches(_shown(cell), _shown(other)):
        text.append(stretch.text, _DIFFERENCE_STYLE if stretch.differs else "")
    return text


def _shown(cell: str) -> str:
    return visible(cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…")
