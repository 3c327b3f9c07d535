"""Learning from the result of an earlier cleansing, by Data Quality Services or by dqs."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from dqs.errors import DqsError, InputError, not_found
from dqs.jobs import access, proposing
from dqs.jobs.access import StoreLocation
from dqs.jobs.recording import described, recording
from dqs.knowledge.candidates import Action, Proposal
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import Domain, Kind, check_name
from dqs.store.drafts import Draft
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.text.cells import as_text
from dqs.text.keys import key

_NAME = re.compile(r"(.+)[_ ](source|output|status|reason|confidence|suggestion)", re.IGNORECASE)
# What a rule, a term relation or the rest of a record decided holds for that record only.
# So does the verdict on a whole composite domain, whose reason starts with a member's name.
_OF_ONE_RECORD = re.compile(r"\brules?\b|term.based|combination|^[^:']+: ")
_OF_A_LIST = re.compile(r"domain value|leading value|known|new value|not in domain|similar to")
_NULL = "DQS_NULL"  # how Data Quality Services shows a blank
_GUESSED = ("suggested", "auto suggest", "autosuggest")
_MOST_CONFLICTS = 20


class _Line(NamedTuple):
    source: str
    output: str
    status: str
    reason: str
    confidence: str
    suggestion: str


class Learnt(NamedTuple):
    domain: str
    added: int
    queued: int
    skipped: int
    conflicts: list[str]


def learn(
    kb: str,
    source: str | os.PathLike[str] | Source,
    *,
    map: Mapping[str, str] | None = None,
    store: StoreLocation = None,
) -> list[Learnt]:
    """Each `X_Source` teaches the domain `X`, created if need be, unless `map` says otherwise."""
    source = source if isinstance(source, Source) else Source(os.fspath(source))
    with recording("learn", source, store, map=map) as run:
        proposing.check(kb, (), store)
        found = _read(source, map or {})
        with access.editing(kb, store) as draft:
            learnt = [_learn(draft, domain, lines, described(source)) for domain, lines in found]
        run.counts = {each.domain: {"added": each.added, "queued": each.queued} for each in learnt}
    return learnt


def _read(source: Source, map: Mapping[str, str]) -> list[tuple[str, Counter[_Line]]]:
    with open_table(source, [f"{name}_Source" for name in map]) as table:
        parts: dict[str, dict[str, int]] = {}
        for position, name in enumerate(table.names):
            if found := _NAME.fullmatch(name):
                parts.setdefault(found[1], {})[found[2].lower()] = position
        results = {
            key(n): (n, own) for n, own in parts.items() if own.keys() >= {*_Line._fields[:3]}
        }
        if not results:
            raise InputError(
                f"{table.name} is not a cleansing result: no column X has X_Source, X_Output and"
                " X_Status."
            )
        for column in map:
            if key(column) not in results:
                raise not_found(
                    "result", column, (name for name, _ in results.values()), table.name
                )
        chosen = [(domain, results[key(c)][1]) for c, domain in map.items()] or results.values()
        tallies = [(domain, own, Counter[_Line]()) for domain, own in chosen]
        for batch in table.batches:
            for _, own, lines in tallies:
                columns = (
                    as_text(batch.iloc[:, own[part]]).fill_null("").to_pylist()
                    if part in own
                    else [""] * len(batch)
                    for part in _Line._fields
                )
                lines.update(_Line(*cells) for cells in zip(*columns, strict=True))
    return [(domain, lines) for domain, _, lines in tallies]


def _learn(draft: Draft, name: str, lines: Counter[_Line], origin: str) -> Learnt:
    if key(name) not in {key(row.name) for row in draft.domains()}:
        draft.add_domain(Domain(check_name(name, "domain")))
    row = draft.domain(name)
    # In a domain with no list, `Standardized` means trimmed or formatted, and not a stored value.
    reasons = {key(line.reason) for line in lines}
    listed = "passed domain rules" not in reasons and any(map(_OF_A_LIST.search, reasons))
    proposals, conflicts, skipped = [], [], 0
    with row.editing_values(None) as (groups, edit):
        for line, count in sorted(
            lines.items(), key=lambda each: (key(each[0].status) != "correct", -each[1])
        ):
            status, reason = key(line.status), key(line.reason)
            if line.source.strip() in ("", _NULL) or status not in (
                "correct",
                "corrected",
                *_GUESSED,
            ):
                continue
            try:
                if _OF_ONE_RECORD.search(reason) or (reason == "standardized" and not listed):
                    skipped += 1
                elif not _store(groups, line, status, reason):
                    target = (line.suggestion or line.output).strip()
                    guess = Action.ERROR, target, _confidence(line.confidence)
                    proposals += [Proposal(row.name, line.source, count, *guess)] * bool(
                        target and key(target) != key(line.source)
                    )
            except DqsError as error:
                conflicts.append(str(error))
    queued = proposing.offer(draft, proposals, f"learn {origin}")
    return Learnt(row.name, edit.added, queued, skipped, conflicts[:_MOST_CONFLICTS])


def _store(groups: Groups, line: _Line, status: str, reason: str) -> bool:
    """Add what came from a stored value. False for a guess, or for no known reason."""
    if status == "correct" or (status == "corrected" and reason == "standardized"):
        if groups.get(value := line.output or line.source) is None:
            groups.add(value)
    elif status != "corrected":
        return False
    elif reason == "placeholder" or line.output == _NULL:
        groups.mark(line.source, Kind.PLACEHOLDER)
    elif "leading value" in reason or key(line.source) == key(line.output):
        found = groups.get(line.output)
        groups.add(groups.head(found) if found else line.output, [line.source])
    elif reason == "known error" or "domain value" in reason:
        groups.correct(line.source, line.output)
    else:
        return False
    return True


def _confidence(text: str) -> float:
    """As a share or a percentage, with either decimal sign."""
    found = re.fullmatch(r"([0-9]+(?:[.,][0-9]+)?(?:[eE]-?[0-9]{1,2})?)\s*(%?)", text.strip())
    number = float(found[1].replace(",", ".")) if found else 0.0
    return min(number / 100 if found and (found[2] or number > 1) else number, 1.0)
