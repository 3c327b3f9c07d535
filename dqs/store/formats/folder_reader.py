"""Reading the folder format, which people may have edited. All that is wrong is refused at once."""

import csv
import io
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from dqs.errors import ConflictError, DqsError, InputError, counted, not_found, quoted
from dqs.knowledge import rules
from dqs.knowledge.composites import combination, new_composite, with_rule
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import (
    REJECTED,
    Composite,
    Domain,
    Kind,
    KnowledgeBase,
    Rule,
    Settings,
    Value,
    check_name,
    entered,
)
from dqs.knowledge.relations import Relations
from dqs.knowledge.settings import stored_settings
from dqs.store.formats.folder_writer import FORMAT, MANIFEST, VALUES_HEADER
from dqs.system import folders
from dqs.text.keys import key

_ORDER = {kind: position for position, kind in enumerate(Kind)}
_DEEPEST = 10
_TOO_DEEP = "its lists or tables are nested too deeply"

Entry = dict[str, Any]
T = TypeVar("T", Domain, Composite)


def read(folder: Path) -> KnowledgeBase:
    """The label is the name that the folder holds."""
    if not folders.current(folder, MANIFEST).is_file():
        lack = "Name the folder that it is in" if folder.is_file() else f"It has no {MANIFEST}"
        raise InputError(f"{folder} is not the folder of an exported knowledge base. {lack}.")
    manifest = _manifest(folder)
    format = manifest.pop("format", None)
    if format != FORMAT:
        newer = isinstance(format, int) and format > FORMAT
        cause = "was exported by a newer dqs" if newer else f"lacks the line `format = {FORMAT}`"
        raise InputError(f"{folder / MANIFEST} {cause}.")
    reader = _Reader(folder)
    kb = reader.knowledge_base(manifest)
    if reader.problems:
        count = counted(len(reader.problems), "problem")
        raise InputError(f"{folder} has {count}:", reader.problems)
    return kb


def _manifest(folder: Path) -> Entry:
    try:
        manifest = tomllib.loads(_text(folders.current(folder, MANIFEST)))
        _refuse_unshowable(manifest)
    except RecursionError:
        raise InputError(f"Cannot read {folder / MANIFEST}: {_TOO_DEEP}.") from None
    except ValueError as error:
        raise InputError(f"Cannot read {folder / MANIFEST}: {error}.") from None
    return manifest


def _refuse_unshowable(part: object, depth: int = 0) -> None:
    """TOML can hold what Python cannot even show in a message, and no export has."""
    if depth > _DEEPEST:
        raise ValueError(_TOO_DEEP)
    if isinstance(part, int) and part.bit_length() > 64:
        raise ValueError("a number is too large")
    if isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            _refuse_unshowable(inner, depth + 1)


class _Reader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._settings: dict[str, Settings] = {}
        self._names: set[str] = set()
        self.problems: list[str] = []

    def knowledge_base(self, manifest: Entry) -> KnowledgeBase:
        name = check_name(manifest.pop("name", self._folder.resolve().name), "knowledge base")
        description = Settings(_take(manifest, "description", "")).description
        terms = (entered(term, "term") for term in _take(manifest, "exclusions", []))
        exclusions = tuple({key(term): term for term in terms}.values())
        domains = self._each(manifest, "domains", self._domain)
        composites = self._each(manifest, "composites", self._composite)
        with self._noting(MANIFEST):
            _refuse_rest(manifest)
        return KnowledgeBase(description, domains, name, exclusions, composites)

    def _each(self, manifest: Entry, table: str, read: Callable[[Entry], T]) -> tuple[T, ...]:
        found = []
        for entry in _tables(manifest, table):
            with self._noting(f"{MANIFEST}, {entry.get('name')!r}"):
                found.append(read(entry))
                if key(found[-1].name) in self._names:
                    raise ConflictError("It is listed twice.")
                self._names.add(key(found[-1].name))
        return tuple(found)

    def _domain(self, entry: Entry) -> Domain:
        name, file = check_name(entry.pop("name", ""), "domain"), _take(entry, "values", "")
        relations, listed = Relations(), _tables(entry, "rules")
        for each in _tables(entry, "relations"):
            relations.add(
                each.pop("term", ""), each.pop("replacement", ""), _take(each, "suffix", False)
            )
            _refuse_rest(each)
        relations.check()
        self._settings[name] = settings = stored_settings(entry)
        rows = self._rows(file, VALUES_HEADER) if file else []
        rejected = {line: row for line, row in rows if row[1:-1] == [REJECTED]}
        rejections = {
            (key(text), key(of)): (entered(text), entered(of)) for text, _, of in rejected.values()
        }
        values = self._values(file, [each for each in rows if each[0] not in rejected], settings)
        own = tuple(relations), _rules(listed, settings), tuple(rejections.values())
        return Domain(name, settings, values, *own)

    def _composite(self, entry: Entry) -> Composite:
        members, file = _take(entry, "members", []), _take(entry, "combinations", "")
        for member in members:
            if not isinstance(member, str) or member not in self._settings:
                raise not_found("domain", str(member), self._settings)
        parts = entry.pop("description", ""), entry.pop("delimiter", None)
        composite = new_composite(entry.pop("name", ""), members, *parts)
        own = _rules(_tables(entry, "rules"), {name: self._settings[name] for name in members})
        _refuse_rest(entry)
        table = set()
        for line, row in self._rows(file, members) if file else ():
            with self._noting(f"{file}, line {line}"):
                table.add(combination(composite, row))
        return replace(composite, rules=own, combinations=tuple(sorted(table)))

    def _values(
        self, file: str, rows: list[tuple[int, list[str]]], settings: Settings
    ) -> tuple[Value, ...]:
        groups, problems = Groups(case_sensitive=settings.case_sensitive), {}
        values: list[tuple[int, Value]] = []
        for line, row in rows:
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
        self.problems += [f"{file}, line {line}: {text}" for line, text in sorted(problems.items())]
        return tuple(groups)

    def _rows(self, file: str, header: Sequence[str]) -> list[tuple[int, list[str]]]:
        # A folder from someone else must not make dqs read a file outside it.
        if "\0" in file or (self._folder / file).resolve().parent != self._folder.resolve():
            raise InputError(f"{quoted(file)} must be a file in the folder.")
        text = _text(folders.current(self._folder, Path(file).name))
        reader = csv.reader(io.StringIO(text, newline=""), strict=True)
        try:
            rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
        except csv.Error as error:
            raise InputError(f"{file}, line {reader.line_num}: {error}.") from None
        if not rows or [*map(key, rows[0][1])] != [*map(key, header)]:
            raise InputError(f"The first line of {file} must be {','.join(header)}.")
        return rows[1:]

    @contextmanager
    def _noting(self, place: str) -> Iterator[None]:
        try:
            yield
        except DqsError as error:
            self.problems += [f"{place}: {error.message}", *error.problems]


def _rules(entries: list[Entry], subject: Settings | Mapping[str, Settings]) -> tuple[Rule, ...]:
    found: tuple[Rule, ...] = ()
    for entry in entries:
        found = with_rule(found, entry.pop("name", ""), entry.pop("rule", ""))
        _refuse_rest(entry)
    rules.recheck(found, subject)
    return found


def _take(entry: Entry, name: str, default: Any) -> Any:
    found = entry.pop(name, default)
    if type(found) is not type(default):
        kind = {list: "a list", bool: "true or false", str: "text"}[type(default)]
        raise InputError(f"`{name}` in {MANIFEST} must be {kind}.")
    return found


def _tables(entry: Entry, name: str) -> list[Entry]:
    found = _take(entry, name, [])
    if not all(isinstance(each, dict) for each in found):
        raise InputError(f"`{name}` in {MANIFEST} must be a list of tables.")
    return list(found)


def _refuse_rest(entry: Entry) -> None:
    if entry:
        raise InputError(f"There is an unknown key {quoted(next(iter(entry)))}.")


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None
