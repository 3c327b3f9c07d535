"""Writing the folder format: one TOML file, and CSV files of values and of combinations."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from dqs.errors import ConflictError, StorageError
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import REJECTED, KnowledgeBase
from dqs.system import folders
from dqs.text.keys import key

FORMAT = 1
MANIFEST = "knowledge-base.toml"
VALUES_HEADER = ("value", "kind", "target")


def write(kb: KnowledgeBase, name: str, folder: Path, *, overwrite: bool = False) -> None:
    """Write the knowledge base. Files in the folder that are not part of an export are kept."""
    files = _render(kb, name)
    try:
        previous = _files_of(folder)
        if previous and not overwrite:
            raise ConflictError(f"{folder} already holds an export. Replace it with --overwrite.")
        for file in files.keys() - previous:
            if (folder / file).exists():
                raise ConflictError(f"{folder / file} is in the way. Export to another folder.")
        with folders.replacing(folder, previous) as scratch:
            for file, text in files.items():
                (scratch / file).write_bytes(text.encode())
    except OSError as error:
        raise StorageError(f"Cannot write {folder}: {error.strerror}.") from None


def _render(kb: KnowledgeBase, name: str) -> dict[str, str]:
    files: dict[str, str] = {}

    def file(owner: str, header: Sequence[str], rows: Sequence[Sequence[str | None]]) -> str | None:
        if not rows:
            return None
        stem = re.sub(r"[^\w-]+", "-", key(owner)).strip("-")[:50] or "domain"
        while f"{stem}.csv" in files:
            stem += "_"
        files[f"{stem}.csv"] = _csv([header, *rows])
        return f"{stem}.csv"

    exclusions = sorted(kb.exclusions, key=key)
    sections = [
        _section("", format=FORMAT, name=name, description=kb.description, exclusions=exclusions)
    ]
    for domain in sorted(kb.domains, key=lambda domain: key(domain.name)):
        rejected = [(text, REJECTED, target) for text, target in sorted(domain.rejections)]
        values = [*Groups(domain.values, domain.settings.case_sensitive).by_group(), *rejected]
        own = _section("domains", name=domain.name, values=file(domain.name, VALUES_HEADER, values))
        sections.append(own + tomli_w.dumps(domain.settings.chosen()))
        sections += [
            _section("domains.rules", name=n, rule=text) for n, text in sorted(domain.rules)
        ]
        relations = sorted(domain.relations, key=lambda relation: key(relation.term))
        sections += [_section("domains.relations", **each._asdict()) for each in relations]
    for each in sorted(kb.composites, key=lambda composite: key(composite.name)):
        table = file(each.name, each.members, sorted(each.combinations))
        parts = {
            "description": each.description,
            "delimiter": each.delimiter,
            "combinations": table,
        }
        sections.append(_section("composites", name=each.name, members=each.members, **parts))
        sections += [
            _section("composites.rules", name=n, rule=text) for n, text in sorted(each.rules)
        ]
    return files | {MANIFEST: "\n".join(sections)}


def _section(table: str, /, **entries: Any) -> str:
    body = tomli_w.dumps({name: value for name, value in entries.items() if value})
    return f"[[{table}]]\n{body}" if table else body


def _csv(rows: Iterable[Sequence[str | None]]) -> str:
    text = io.StringIO()
    plain = csv.writer(text, lineterminator="\n")
    # Python before 3.13 leaves a lone carriage return unquoted.
    quoting = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in rows:
        (quoting if any(cell and "\r" in cell for cell in row) else plain).writerow(row)
    return text.getvalue()


def _files_of(folder: Path) -> set[str]:
    """Found by pattern, so that an export can replace a manifest that an editor has broken."""
    manifest = folders.current(folder, MANIFEST)
    if not manifest.exists():
        return set()
    text = manifest.read_text("utf-8", "replace")
    return {MANIFEST, *re.findall(r'(?m)^(?:values|combinations) = "([\w-]+\.csv)"$', text)}
