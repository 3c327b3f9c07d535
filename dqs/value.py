"""Edit the values of a domain. Each edit returns how many it added, changed and removed."""

from collections.abc import Sequence

from dqs.jobs.knowledge import values as value_jobs
from dqs.jobs.knowledge.importing import ImportPreview, ImportResult, ListSource
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.records import Value
from dqs.store.rows import Edit


def add(kb: str, domain: str, leading: str, *synonyms: str, store: StoreLocation = None) -> Edit:
    """Add a leading value with its synonyms, or add synonyms to one that is stored."""
    return value_jobs.add(Session(store), kb, domain, leading, *synonyms)


def merge(kb: str, domain: str, leading: str, *others: str, store: StoreLocation = None) -> Edit:
    """Join the groups of the other values to the group of `leading`."""
    return value_jobs.merge(Session(store), kb, domain, leading, *others)


def lead(kb: str, domain: str, value: str, *, store: StoreLocation = None) -> Edit:
    """Make a value the leading value of its group."""
    return value_jobs.lead(Session(store), kb, domain, value)


def rename(
    kb: str,
    domain: str,
    value: str,
    new_text: str,
    *,
    keep: bool = False,
    store: StoreLocation = None,
) -> Edit:
    """Give a value another text. With `keep`, the old text stays in its group as a synonym."""
    return value_jobs.rename(Session(store), kb, domain, value, new_text, keep=keep)


def mark(
    kb: str,
    domain: str,
    kind: str,
    *values: str,
    target: str | None = None,
    new: bool = False,
    store: StoreLocation = None,
) -> Edit:
    """Change the kind of stored values to leading, synonym, error, invalid or placeholder.

    Synonyms and errors need a `target`. If the domain lacks it, it is added only with `new`.
    """
    return value_jobs.mark(Session(store), kb, domain, kind, *values, target=target, new=new)


def correct(
    kb: str, domain: str, wrong: str, right: str, *, new: bool = True, store: StoreLocation = None
) -> Edit:
    """Record that `wrong` is an error for `right`. With `new`, `right` is added if need be."""
    return value_jobs.correct(Session(store), kb, domain, wrong, right, new=new)


def invalid(kb: str, domain: str, *values: str, store: StoreLocation = None) -> Edit:
    """Record values that are invalid and have no correction."""
    return value_jobs.invalid(Session(store), kb, domain, *values)


def placeholder(kb: str, domain: str, *values: str, store: StoreLocation = None) -> Edit:
    """Record values, such as `N/A`, that stand for a blank."""
    return value_jobs.placeholder(Session(store), kb, domain, *values)


def list(kb: str, domain: str, *, store: StoreLocation = None) -> Sequence[Value]:
    """List the values group by group, followed by the guesses that were rejected."""
    return value_jobs.list_values(Session(store), kb, domain)


def remove(kb: str, domain: str, *values: str, store: StoreLocation = None) -> Edit:
    """Remove values or rejected guesses. A leading value takes its synonyms and errors with it."""
    return value_jobs.remove(Session(store), kb, domain, *values)


def import_(
    kb: str,
    domain: str,
    source: ListSource,
    *,
    leading: str | None = None,
    synonyms: Sequence[str] = (),
    header: bool | None = None,
    store: StoreLocation = None,
) -> ImportResult:
    """Add a group for each row of a file, a DataFrame or a list.

    The first cell is the leading value and the others are its synonyms, unless `leading` and
    `synonyms` name the columns. `header` says whether a file's first row is a header.
    """
    return value_jobs.import_(
        Session(store), kb, domain, source, leading=leading, synonyms=synonyms, header=header
    )


def preview_import(
    kb: str,
    domain: str,
    source: ListSource,
    *,
    leading: str | None = None,
    synonyms: Sequence[str] = (),
    header: bool | None = None,
    store: StoreLocation = None,
) -> ImportPreview:
    """Tell what `import_` would add, and which rows it would refuse, without storing anything."""
    return value_jobs.preview_import(
        Session(store), kb, domain, source, leading=leading, synonyms=synonyms, header=header
    )
