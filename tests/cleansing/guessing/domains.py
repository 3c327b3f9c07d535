"""Small domains for the tests of guessing."""

from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Kind, Settings, Value

DEPARTMENTS = """Accounting Engineering Marketing Logistics Procurement Research Security Training
Warehouse Facilities""".split()  # noqa: SIM905


def judge_of(leading, other_values=(), **settings):
    """Make the judge of a domain from the texts of its leading values, and any other values."""
    values = [Value(text, Kind.LEADING) for text in leading]
    return Judge(Domain("d", Settings(**settings), (*values, *other_values)))


def outputs(judge, cells):
    return [verdict.output for verdict in judge.judge(cells)]


def best_guess(judge, cell):
    [[guess]] = judge.guesser.guess([cell])
    return guess
