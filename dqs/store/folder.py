"""The folder format: one TOML file, and a CSV file of values for each domain that has any."""

import csv
import io
import os
import re
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from dqs import folders
from dqs.errors import ConflictError, DqsError, InputError, StorageError, counted, quoted
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import (
    Domain,
    Kind,
    KnowledgeBase,
    Relation,
    Settings,
    Value,
    check_name,
    check_text,
    entered,
)
from dqs.knowledge.relations import Relations
from dqs.text.keys import key

FORMAT = 1
MANIFEST = "knowledge-base.toml"

_HEADER = ["value", "kind", "target"]
_ORDER = {kind: position for position, kind in enumerate(Kind)}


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


def read(folder: Path) -> KnowledgeBase:
    """Read a folder, refusing all that is wrong in it at once. The label is the name it holds."""
    if not folders.current(folder, MANIFEST).is_file():
        raise InputError(f"{folder} is not an exported knowledge base: it has no {MANIFEST}.")
    try:
        manifest = tomllib.loads(_text(folders.current(folder, MANIFEST)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Cannot read {folder / MANIFEST}: {error}.") from None
    format = manifest.pop("format", None)
    if format != FORMAT:
        newer = isinstance(format, int) and format > FORMAT
        cause = "was exported by a newer dqs" if newer else f"lacks the line `format = {FORMAT}`"
        raise InputError(f"{folder / MANIFEST} {cause}.")
    name = check_name(manifest.pop("name", folder.resolve().name), "knowledge base")
    description = check_text(manifest.pop("description", ""), "description")
    excluded = manifest.pop("exclusions", [])
    if not isinstance(excluded, list):
        raise InputError(f"`exclusions` in {MANIFEST} must be a list.")
    exclusions = {key(entered(term, "term")): entered(term) for term in excluded}
    entries = _tables(manifest.pop("domains", []), "domains")
    problems = [f"{MANIFEST}: unknown key {quoted(unknown)}." for unknown in manifest]
    domains: dict[str, Domain] = {}
    for entry in entries:
        place = f"{MANIFEST}, domain {entry.get('name')!r}"
        try:
            domain = _read_domain(entry, folder, problems)
            if domains.setdefault(key(domain.name), domain) is not domain:
                raise ConflictError("It is listed twice.")
        except DqsError as error:
            problems.append(f"{place}: {error}")
    if problems:
        raise InputError(f"{folder} has {counted(len(problems), 'problem')}:", problems)
    return KnowledgeBase(description, tuple(domains.values()), name, tuple(exclusions.values()))


def _render(kb: KnowledgeBase, name: str) -> dict[str, str]:
    files: dict[str, str] = {}
    head = {"format": FORMAT, "name": name, "description": kb.description}
    head["exclusions"] = sorted(kb.exclusions, key=key)
    sections = [tomli_w.dumps({setting: value for setting, value in head.items() if value})]
    for domain in sorted(kb.domains, key=lambda domain: key(domain.name)):
        entry = {"name": domain.name, **domain.settings.chosen()}
        if domain.values:
            stem = re.sub(r"[^\w-]+", "-", key(domain.name)).strip("-")[:50] or "domain"
            while f"{stem}.csv" in files:
                stem += "_"
            entry["values"] = f"{stem}.csv"
            files[f"{stem}.csv"] = _render_values(domain)
        sections.append("[[domains]]\n" + tomli_w.dumps(entry))
        for relation in sorted(domain.relations, key=lambda relation: key(relation.term)):
            fields = {field: value for field, value in relation._asdict().items() if value}
            sections.append("[[domains.relations]]\n" + tomli_w.dumps(fields))
    return files | {MANIFEST: "\n".join(sections)}


def _render_values(domain: Domain) -> str:
    text = io.StringIO()
    plain = csv.writer(text, lineterminator="\n")
    # Python before 3.13 leaves a lone carriage return unquoted.
    quoting = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    plain.writerow(_HEADER)
    for value in Groups(domain.values, domain.settings.case_sensitive).by_group():
        (quoting if "\r" in f"{value.text}{value.target}" else plain).writerow(value)
    return text.getvalue()


def _files_of(folder: Path) -> set[str]:
    """Found by pattern, so that an export can replace a manifest that an editor has broken."""
    manifest = folders.current(folder, MANIFEST)
    if not manifest.exists():
        return set()
    text = manifest.read_text("utf-8", "replace")
    return {MANIFEST, *re.findall(r'(?m)^(?:values|combinations) = "([\w.-]+\.csv)"$', text)}


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None


def _tables(entries: object, name: str) -> list[dict[str, Any]]:
    if isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries):
        return entries
    raise InputError(f"`{name}` in {MANIFEST} must be a list of tables, each under [[{name}]].")


def _read_domain(entry: dict[str, Any], folder: Path, problems: list[str]) -> Domain:
    name = check_name(entry.pop("name", ""), "domain")
    file = entry.pop("values", None)
    relations = Relations()
    for fields in _tables(entry.pop("relations", []), "domains.relations"):
        if unknown := sorted(fields.keys() - set(Relation._fields)):
            raise InputError(f"A relation has the unknown key {quoted(unknown[0])}.")
        if not isinstance(suffix := fields.get("suffix", False), bool):
            raise InputError(f"suffix is true or false, not {suffix!r}.")
        relations.add(fields.get("term", ""), fields.get("replacement", ""), suffix)
    relations.check()
    settings = Settings().changed(entry)
    groups = Groups(case_sensitive=settings.case_sensitive)
    if file is not None:
        # A folder from someone else must not make dqs read a file outside it.
        path = folder / check_text(file, "file name")
        if os.path.realpath(folder) != str(Path(os.path.realpath(path)).parent):
            raise InputError(f"`values` must name a file in the folder, not {quoted(file)}.")
        problems += _read_values(folders.current(folder, path.name), groups)
    return Domain(name, settings, tuple(groups), tuple(relations))


def _read_values(path: Path, groups: Groups) -> list[str]:
    reader = csv.reader(io.StringIO(_text(path), newline=""), strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        return [f"{path.name}, line {reader.line_num}: {error}."]
    if not rows or [key(cell) for cell in rows[0][1]] != _HEADER:
        return [f"{path.name}: its first line must be {','.join(_HEADER)}."]
    problems: dict[int, str] = {}
    values: list[tuple[int, Value]] = []
    for line, row in rows[1:]:
        text, kind, target, *extra = [*row, "", ""]
        if any(extra) or (kind := key(kind)) not in _ORDER:
            problems[line] = f"A line is a value, its kind ({', '.join(Kind)}) and a target."
        elif bool(target.strip()) != (kind in (Kind.SYNONYM, Kind.ERROR)):
            problems[line] = "Synonyms and errors have a target; other kinds have none."
        else:
            values.append((line, Value(text, Kind(kind), target)))
    for line, value in sorted(values, key=lambda found: _ORDER[found[1].kind]):
        try:
            groups.insert(value)
        except DqsError as error:
            problems[line] = str(error)
    return [f"{path.name}, line {line}: {problem}" for line, problem in sorted(problems.items())]
