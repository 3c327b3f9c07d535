"""The manifest, which tells a client what a service offers and where."""

from typing import Any
from urllib.parse import quote

from starlette.requests import Request

from dqs.jobs import kb_names
from dqs.jobs.knowledge.library import LoadedVersion
from dqs.jobs.reconcile import entities
from dqs.release import RELEASE
from dqs.web.access.sent_tokens import TOKEN_PARAMETER, token_in_address
from dqs.web.reconcile.queries import BATCH_SIZE
from dqs.web.roots import RECONCILE_ROOT

ENTITY_PAGES = "/entities"

_SCHEMA_SPACE = "http://www.w3.org/2004/02/skos/core#Concept"
_PREVIEW_PIXELS = {"width": 400, "height": 160}


def manifest(request: Request, kb: str, version: LoadedVersion) -> dict[str, Any]:
    """Describe the service of a knowledge base. `kb` is its name as the address has it.

    A client that sent its token in the address has no other way to send it, so the addresses that
    it will call hold the token too. `view` never does, since OpenRefine puts it into exports.
    """
    name = kb_names.parse(version.kb.label).name
    site = str(request.base_url).rstrip("/")
    in_path = quote(kb, safe="@")
    service = f"{site}{RECONCILE_ROOT}/{in_path}"
    token = token_in_address(request)
    query = f"?{TOKEN_PARAMETER}={quote(token, safe='+/=')}" if token else ""
    return {
        "versions": ["0.2"],
        "name": f"{kb} (dqs)",
        "serviceVersion": RELEASE,
        "identifierSpace": f"{site}{ENTITY_PAGES}/{quote(name)}/",
        "schemaSpace": _SCHEMA_SPACE,
        "defaultTypes": [as_type(domain.name) for domain in entities.types(version)],
        "batchSize": BATCH_SIZE,
        "authentication": {"type": "apiKey", "name": TOKEN_PARAMETER, "in": "query"},
        "view": {"url": f"{site}{ENTITY_PAGES}/{in_path}/{{{{id}}}}"},
        "preview": {"url": f"{service}/preview/{{{{id}}}}{query}", **_PREVIEW_PIXELS},
        "suggest": {
            "entity": {"service_url": service, "service_path": f"/suggest/entity{query}"},
            "type": {"service_url": service, "service_path": f"/suggest/type{query}"},
        },
    }


def as_type(domain: str) -> dict[str, str]:
    """Present a domain as a type."""
    return {"id": domain, "name": domain}
