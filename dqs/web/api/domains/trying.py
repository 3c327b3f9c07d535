"""The routes that try knowledge on some values or on a file. They store nothing."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from dqs.cleansing.explanation import Explanation
from dqs.errors import InputError, counted
from dqs.jobs import kb_names
from dqs.jobs.knowledge import impact, importing, trying
from dqs.knowledge.records import Relation, Rewrite, Rule
from dqs.messages import Wording, worded
from dqs.tables.places import Source
from dqs.web.access import Permission, needs
from dqs.web.api.answers import DOMAIN, MOST_RECORDS, Answer, Body, new_router
from dqs.web.api.domains.composites import CompositeSettings
from dqs.web.api.domains.relations import NewRelation
from dqs.web.api.domains.rewrites import NewRewrite
from dqs.web.api.domains.rules import NewRule
from dqs.web.api.domains.settings import DomainSettings
from dqs.web.api.sent_files import MappedFileOptions, Preview, Sent
from dqs.web.dependencies import CurrentCaller, LibraryToRead
from dqs.web.file_bodies import BODY_IS_A_FILE

router = new_router()

_MOST_VALUES = 100
_MOST_CHANGES_SHOWN = 200

Values = Annotated[list[str], Field(max_length=_MOST_VALUES)]


class Trying(Body):
    """Values to judge, and at most one change to try on them, as its own route would take it."""

    values: Values
    settings: DomainSettings | CompositeSettings | None = None
    rule: NewRule | None = None
    rewrite: NewRewrite | None = None
    relation: NewRelation | None = None


class TriedVerdict(Answer):
    """What cleansing makes of a value. `steps` has what each step or each member found."""

    status: str
    output: str | None
    suggestion: str | None
    reason: str
    steps: dict[str, str]


class TriedValue(Answer):
    """The verdict on a value as things are, and with the change."""

    value: str
    before: TriedVerdict
    after: TriedVerdict


class TryingExclusions(Body):
    """Texts to test against the exclusions, and against any more `terms`."""

    values: Values
    terms: list[str] = Field(default_factory=list, max_length=MOST_RECORDS)


class TriedText(Answer):
    """Whether a text holds an exclusion."""

    value: str
    excluded: bool


@router.post(f"{DOMAIN}/try")
@needs(Permission.READ)
def try_domain(
    kb: str, domain: str, body: Trying, library: LibraryToRead, caller: CurrentCaller
) -> list[TriedValue]:
    """Judge values by a domain or a composite domain, without and with a change."""
    trials = trying.try_values(library, kb, domain, body.values, _change_in(body))
    return [
        TriedValue(
            value=value,
            before=_verdict(before, caller.wording),
            after=_verdict(after, caller.wording),
        )
        for value, (before, after) in zip(body.values, trials, strict=True)
    ]


@router.post("/kbs/{kb}/exclusions/try")
@needs(Permission.READ)
def try_exclusions(kb: str, body: TryingExclusions, library: LibraryToRead) -> list[TriedText]:
    """Tell which texts hold an exclusion as whole words."""
    verdicts = trying.exclusions_in(library, kb, body.values, body.terms)
    pairs = zip(body.values, verdicts, strict=True)
    return [TriedText(value=value, excluded=excluded) for value, excluded in pairs]


@router.post("/kbs/{kb}/preview-verdicts", openapi_extra=BODY_IS_A_FILE)
@needs(Permission.EDIT)
def preview_verdicts(
    kb: str, options: Annotated[MappedFileOptions, Query()], sent: Sent, library: LibraryToRead
) -> Preview:
    """List the values of a file that the draft would treat otherwise than the newest version.

    Each of `first_rows` has the column, the value, its number of records and both verdicts.
    """

    def preview(source: Source) -> Preview:
        if not (mapping := options.mapping()):
            return Preview(summary="Choose the domain of at least one column.")
        changes = impact.verdict_changes(
            library.session, kb_names.parse(kb).name, None, source, mapping
        )
        cells = counted(sum(change.records for change in changes), "cell")
        summary = f"The verdict changes for {counted(len(changes), 'value')}, in {cells}."
        if len(changes) > _MOST_CHANGES_SHOWN:
            summary += f" These are the commonest {_MOST_CHANGES_SHOWN}."
        rows = [
            [change.column, change.value or "", f"{change.records:,}", *change.in_words()]
            for change in changes[:_MOST_CHANGES_SHOWN]
        ]
        return Preview(summary=summary, first_rows=rows, rows=len(changes))

    return sent.preview(options, preview, importing.column_names)


def _change_in(body: Trying) -> trying.Change:
    match body.settings, body.rule, body.rewrite, body.relation:
        case None, None, None, None:
            return trying.Change()
        case Body() as settings, None, None, None:
            return trying.Change(settings=settings.model_dump(exclude_unset=True) or None)
        case None, NewRule() as rule, None, None:
            return trying.Change(rule=Rule(rule.name, rule.rule), replacing=rule.replacing)
        case None, None, NewRewrite() as new, None:
            rewrite = Rewrite(new.name, new.pattern, new.replacement)
            return trying.Change(rewrite=rewrite, replacing=new.replacing)
        case None, None, None, NewRelation() as pair:
            relation = Relation(pair.term, pair.replacement, pair.suffix)
            return trying.Change(relation=relation, replacing=pair.replacing)
    raise InputError("One change is tried at a time.")


def _verdict(explanation: Explanation, wording: Wording) -> TriedVerdict:
    return TriedVerdict.model_validate(explanation.reworded(lambda text: worded(text, wording)))
