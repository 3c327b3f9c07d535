"""Work grows with the input and no faster. Calls are counted, since times vary."""

import cProfile
import pstats
from pathlib import Path

import dqs
from dqs.jobs.review import proposing
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Proposal
from dqs.knowledge.records import Domain, KnowledgeBase
from dqs.store.formats import folder_writer


def calls(job, *arguments):
    """Run a job, and count the function calls that it makes."""
    with cProfile.Profile() as profile:
        job(*arguments)
    return pstats.Stats(profile).total_calls


def test_undo_grows_with_the_decisions():
    def undo(count):
        kb = f"kb{count}"
        dqs.kb.create(kb)
        dqs.domain.create(kb, "part")
        proposals = [Proposal("part", f"Part {number}", 1) for number in range(count)]
        proposing.propose(Session(), kb, proposals, "discover parts")
        dqs.review.approve(kb, all=True)
        return calls(dqs.review.undo, kb)

    assert undo(1000) < 12 * undo(100)


def test_an_import_grows_with_the_domains():
    def import_(count):
        domains = tuple(Domain(f"d{number}") for number in range(count))
        folder_writer.write(KnowledgeBase(domains=domains), f"kb{count}", Path(f"kb{count}"))
        return calls(dqs.kb.import_, f"kb{count}")

    dqs.kb.create("first")  # so that creating the store is not counted
    assert import_(200) < 12 * import_(20)
