"""Finding the module of python-stdnum that checks a scheme of identifiers, by the scheme's name.

A name may come from a file that someone else wrote, so it is never imported as it stands. It is
looked up among the library's own modules.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

import stdnum

from dqs.errors import InputError, not_found

# These are fixed, so that no release of the library can give a stored name another meaning.
_EVERYDAY_NAMES = {
    "aadhaar": "in.aadhaar",
    "abn": "au.abn",
    "bsn": "nl.bsn",
    "cnpj": "br.cnpj",
    "ein": "us.ein",
    "gtin": "ean",
    "itin": "us.itin",
    "nhs": "gb.nhs",
    "pesel": "pl.pesel",
    "sin": "ca.sin",
    "siren": "fr.siren",
    "siret": "fr.siret",
    "ssn": "us.ssn",
    "swift": "bic",
    "upc": "ean",
    "vat": "vatin",
}
# In these schemes the library rewrites forms that are just as official as its own.
HAVE_SEVERAL_FORMS = frozenset(
    f"stdnum.{name}"
    for name in ("cr.cpf", "cz.bankaccount", "gs1_128", "it.aic", "meid", "nz.bankaccount", "tn.mf")
)
# Here a hyphen stands for the century of birth, so no other sign may be taken for one.
HAVE_MEANINGFUL_HYPHEN = frozenset(["stdnum.fi.hetu"])
ARE_POSTAL_CODES = frozenset(["stdnum.nl.postcode", "stdnum.se.postnummer"])
# The library's own plumbing, and an outdated name for `bic`.
_NOT_SCHEMES = frozenset(["__init__", "exceptions", "iso9362", "numdb", "util"])


def load_scheme(name: str) -> ModuleType:
    """Return the library's module for a scheme, or raise an error with the nearest right name."""
    modules = module_by_scheme()
    if module_name := modules.get(_EVERYDAY_NAMES.get(name, name)):
        return import_module(module_name)
    if module := _under_general_name(name):
        return module
    if namesakes := [scheme for scheme in modules if scheme.endswith(f".{name}")]:
        cause = f"The scheme {name!r} needs its country."
        raise InputError(cause, remedy=f"Choose {' or '.join(namesakes)}.")
    raise InputError(not_found("scheme", name, [*_EVERYDAY_NAMES, *modules]).cause)


@cache
def module_by_scheme() -> dict[str, str]:
    """Map the name of each scheme, such as `in.pan`, to its module, such as `stdnum.in_.pan`."""
    folder = Path(stdnum.__file__).parent
    modules = {}
    for path in sorted(folder.rglob("*.py")):
        if path.stem not in _NOT_SCHEMES:
            parts = path.relative_to(folder).with_suffix("").parts
            scheme = ".".join(part.removesuffix("_") for part in parts)
            modules[scheme] = ".".join(["stdnum", *parts])
    return modules


def _under_general_name(name: str) -> ModuleType | None:
    """Find a scheme by a name that many countries share: `nl.vat` is `nl.btw`."""
    country, _, general_name = name.partition(".")
    for scheme, module_name in module_by_scheme().items():
        if scheme.startswith(f"{country}."):
            package = import_module(module_name.rpartition(".")[0])
            module = vars(package).get(general_name)
            is_scheme = getattr(module, "__name__", None) in module_by_scheme().values()
            return module if is_scheme else None
    return None
