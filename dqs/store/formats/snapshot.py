"""A knowledge base as the bytes that a published version holds, and their hash.

Defaults and empty parts are left out, so that a release which adds a part keeps every hash.
"""

import json
import zlib
from hashlib import sha256
from typing import Any

from dqs.errors import StorageError
from dqs.knowledge.records import (
    Composite,
    Domain,
    Kind,
    KnowledgeBase,
    Relation,
    Rule,
    Settings,
    Value,
)

FORMAT = 1


def encode(kb: KnowledgeBase) -> tuple[bytes, str]:
    """The snapshot and its content hash."""
    document = _document(kb)
    return zlib.compress(document, 3), sha256(document).hexdigest()


def content_hash(kb: KnowledgeBase) -> str:
    return sha256(_document(kb)).hexdigest()


def decode(snapshot: bytes, format: int, expected_hash: str, label: str) -> KnowledgeBase:
    if format > FORMAT:
        raise StorageError(f"{label} was published by a newer dqs. Upgrade dqs to use it.")
    try:
        document = zlib.decompress(snapshot)
    except zlib.error:
        document = b""
    if sha256(document).hexdigest() != expected_hash:
        raise StorageError(f"{label} is damaged in the store: it does not match its hash.")
    content = json.loads(document)
    domains = tuple(_domain(name, parts) for name, parts in content.get("domains", {}).items())
    composites = tuple(_composite(*named) for named in content.get("composites", {}).items())
    exclusions = tuple(content.get("exclusions", ()))
    return KnowledgeBase(
        content.get("description", ""), domains, label, exclusions, composites, expected_hash
    )


def _document(kb: KnowledgeBase) -> bytes:
    domains = {}
    for domain in kb.domains:
        values: dict[str, dict[str, str | None]] = {}
        for text, kind, target in domain.values:
            values.setdefault(kind.value, {})[text] = target
        domains[domain.name] = _filled(
            settings=domain.settings.chosen(),
            values=values,
            relations=sorted(domain.relations),
            rules=sorted(domain.rules),
            rejections=sorted(domain.rejections),
        )
    composites = {
        each.name: _filled(
            members=each.members,
            description=each.description,
            delimiter=each.delimiter,
            rules=sorted(each.rules),
            combinations=sorted(each.combinations),
        )
        for each in kb.composites
    }
    content = _filled(
        composites=composites,
        description=kb.description,
        domains=domains,
        exclusions=sorted(kb.exclusions),
    )
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode()


def _filled(**parts: object) -> dict[str, object]:
    return {name: part for name, part in parts.items() if part}


def _domain(name: str, parts: dict[str, Any]) -> Domain:
    values = tuple(
        Value(text, kind, target)
        for kind in Kind
        for text, target in parts.get("values", {}).get(kind, {}).items()
    )
    relations = tuple(Relation(*relation) for relation in parts.get("relations", ()))
    rejections = tuple(map(tuple, parts.get("rejections", ())))
    return Domain(
        name, Settings(**parts.get("settings", {})), values, relations, _rules(parts), rejections
    )


def _composite(name: str, parts: dict[str, Any]) -> Composite:
    own = tuple(parts["members"]), parts.get("description", ""), parts.get("delimiter")
    return Composite(name, *own, _rules(parts), tuple(map(tuple, parts.get("combinations", ()))))


def _rules(parts: dict[str, Any]) -> tuple[Rule, ...]:
    return tuple(Rule(*rule) for rule in parts.get("rules", ()))
