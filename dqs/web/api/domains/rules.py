"""The routes of the rules of a domain or of a composite domain."""

from dqs.errors import counted, quoted, some_quoted
from dqs.jobs.knowledge import domains, part_lists, rules
from dqs.web.access import Permission, needs
from dqs.web.api.answers import DOMAIN, Answer, Body, Done, new_router
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead

router = new_router()

_MOST_VALUES_SHOWN = 8


class NewRule(Body):
    """A rule. With `replacing`, it takes the place of the rule of that name."""

    name: str
    rule: str
    replacing: str | None = None


class RuleName(Body):
    """Which rule is meant."""

    name: str


class RuleEntry(Answer):
    """A rule."""

    name: str
    rule: str


@router.get(f"{DOMAIN}/rules")
@needs(Permission.READ)
def list_rules(kb: str, domain: str, library: LibraryToRead) -> list[RuleEntry]:
    """List the rules in the order of their names."""
    stored = part_lists.domain_or_composite(library, kb, domain).rules
    return [RuleEntry(name=rule.name, rule=rule.text) for rule in stored]


@router.post(f"{DOMAIN}/rules")
@needs(Permission.EDIT)
def save_rule(
    kb: str, domain: str, body: NewRule, library: LibraryToEdit, caller: CurrentCaller
) -> Done:
    """Add or replace a rule. A warning names what is stored that breaks it."""
    session = library.session
    breaking = rules.add(session, kb, domain, body.name, body.rule, replacing=body.replacing)
    notes = list(domains.unlisted_notes(session, kb, domain))
    if breaking:
        count = counted(len(breaking), "stored value")
        notes.append(f"It is broken by {count}: {some_quoted(breaking, _MOST_VALUES_SHOWN)}.")
    return Done.saying(caller.wording, f"Saved the rule {quoted(body.name.strip())}.", notes)


@router.post(f"{DOMAIN}/remove-rule")
@needs(Permission.EDIT)
def remove_rule(kb: str, domain: str, body: RuleName, library: LibraryToEdit) -> Done:
    """Remove a rule."""
    rules.remove(library.session, kb, domain, body.name)
    return Done(message=f"Removed the rule {quoted(body.name)}.")
