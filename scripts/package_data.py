"""Writing the compressed lists that ship inside the package."""

import gzip
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "dqs"


def write_lines(path_in_package: str, lines: Iterable[str]) -> None:
    """Replace a file of the package. The same lines give the same bytes on every run."""
    (PACKAGE / path_in_package).write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
