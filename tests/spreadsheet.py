"""Opening files in LibreOffice Calc, to see what a spreadsheet shows of them."""

import csv
import subprocess
from pathlib import Path

from tests import servers

# Text has no types, so the import is told that each column is text, as its dialog lets one.
_AS_TEXT = "/".join(f"{column}/2" for column in range(1, 30))
_IMPORTS = {
    "xlsx": [],
    "csv": [f"--infilter=Text - txt - csv (StarCalc):44,34,,1,{_AS_TEXT}"],
    "tsv": [f"--infilter=Text - txt - csv (StarCalc):9,34,,1,{_AS_TEXT}"],
}
ENDINGS = list(_IMPORTS)


def shown_by_libreoffice(paths):
    """Return the rows that it shows of each file. They all have the same ending."""
    soffice = [servers.program("soffice"), f"-env:UserInstallation={Path.cwd().as_uri()}/profile"]
    soffice += ["--headless", "--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76"]
    soffice += ["--outdir", "shown", *_IMPORTS[paths[0].suffix.removeprefix(".")]]
    subprocess.run([*soffice, *paths], check=True, capture_output=True)
    tables = []
    for path in paths:
        shown = Path("shown", f"{path.stem}.csv")
        tables.append(list(csv.DictReader(shown.read_text("utf-8").splitlines())))
        shown.unlink()
    return tables
