"""The routes that list the guesses which stewards rejected, and allow one again."""

from dqs.errors import quoted
from dqs.jobs.knowledge.values import rejections
from dqs.web.access import Permission, needs
from dqs.web.api.answers import DOMAIN, Body, Done, Limit, Offset, new_router
from dqs.web.dependencies import LibraryToEdit, LibraryToRead

router = new_router()


class RejectedGuess(Body):
    """A cell, and the value that it must not be taken for."""

    value: str
    target: str


@router.get(f"{DOMAIN}/rejected-guesses")
@needs(Permission.READ)
def list_rejected_guesses(
    kb: str, domain: str, library: LibraryToRead, offset: Offset = 0, limit: Limit = 50
) -> list[RejectedGuess]:
    """List the guesses that were rejected in a domain of the draft."""
    guesses = rejections.page(library.session, kb, domain, offset, limit)
    return [RejectedGuess(value=value, target=target) for value, target in guesses]


@router.post(f"{DOMAIN}/allow-guess")
@needs(Permission.EDIT)
def allow_guess(kb: str, domain: str, body: RejectedGuess, library: LibraryToEdit) -> Done:
    """Lift the rejection of a guess, so that cleansing may make it again."""
    rejections.allow(library.session, kb, domain, body.value, body.target)
    return Done(message=f"{quoted(body.value)} may be taken for {quoted(body.target)} again.")
