"""Fit the weights of guessing. Run: python -m scripts.fit_guesses DATA_FOLDER [--write]

It prints three tables of figures: with all tasks fitted on, with each family of tasks left out of
the fit in turn, and the same with the lists of known names hidden. `--write` replaces weights.json,
which then has a weight for every feature that the kinds of evidence list.

The names that ship with dqs include many of the tasks' real values, so the fit does without them.
The last table shows what a list from a country that they do not cover can expect.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from dqs.cleansing.guessing import model
from dqs.cleansing.guessing.evidence import feature_names
from dqs.cleansing.guessing.evidence.hypotheses import Hypothesis
from dqs.cleansing.guessing.guesser import Guesser
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Step
from dqs.knowledge.records import Domain
from dqs.knowledge.value_edits import Groups
from dqs.text.word_lists import WordLists, word_lists
from scripts import conditional_logit, guess_tasks
from scripts.conditional_logit import Alternative, Choice
from scripts.guess_scores import count_outcome, percentages

# These can only speak for a guess, or only against it, whatever one task happens to reward.
NEVER_NEGATIVE = {"words matched", "all words matched", "telling length"}
NEVER_POSITIVE = {
    "words added",
    "words replaced",
    "weight dropped",
    "reordered",
    "spelling: number added or dropped",
    "wording: number added or dropped",
    "code",
}
IMPORTANCE_OF_A_FAMILY = 1000  # each family counts as this many cases, however many it has


class Case(NamedTuple):
    """One input of a task, with the hypotheses that the guesser has about it."""

    text: str
    answer: str
    known_output: str | None  # where stored knowledge decides, so that no guess is made
    guesser: Guesser
    hypotheses: list[Hypothesis]
    features: list[dict[str, float]]  # of each hypothesis


class WithoutNames(WordLists):
    """Word lists that recognise no cell as a name."""

    def is_name(self, word: str) -> bool:
        return False


def cases_by_family(tasks: list[guess_tasks.Task], lists: WordLists) -> dict[str, list[Case]]:
    """Collect the hypotheses for all inputs. The task `places/FR` is of the family `places`."""
    families = defaultdict(list)
    for task in tasks:
        family, _, _ = task.name.partition("/")
        families[family] += cases_of(task, lists)
    return families


def cases_of(task: guess_tasks.Task, lists: WordLists) -> list[Case]:
    """Collect the hypotheses for the inputs of one task."""
    groups = Groups()
    for value in task.values:
        groups.add(value)
    judge = Judge(Domain(task.name, values=tuple(groups)))
    guesser = Guesser(judge.lexicon, complete=False, lists=lists)
    texts = [text.strip() for text, _ in task.cases]
    verdicts = judge.judge(texts, guessing=False)
    # A new kind of evidence has no weights yet, and the scores are replaced later in any case.
    all_hypotheses = guesser.hypotheses(texts, weights=dict.fromkeys(feature_names(), 0))
    cases = []
    for (text, answer), verdict, found in zip(task.cases, verdicts, all_hypotheses, strict=True):
        known_output = None if verdict.step is Step.UNKNOWN else verdict.output
        hypotheses = [] if known_output else found
        case = Case(
            text=text,
            answer=answer,
            known_output=known_output,
            guesser=guesser,
            hypotheses=hypotheses,
            features=[hypothesis.features for hypothesis in hypotheses],
        )
        cases.append(case)
    return cases


def fit(families: Iterable[list[Case]]) -> dict[str, float]:
    """Fit the weights, with every family of tasks counting equally."""
    choices = []
    for cases in families:
        importance = IMPORTANCE_OF_A_FAMILY / len(cases)
        choices += [Choice(alternatives(case), importance) for case in cases if case.hypotheses]
    return conditional_logit.fit(choices, feature_names(), NEVER_NEGATIVE, NEVER_POSITIVE)


def alternatives(case: Case) -> list[Alternative]:
    """Make one alternative of each group of values that the input may mean."""
    rows_by_group = defaultdict(list)
    for hypothesis, features in zip(case.hypotheses, case.features, strict=True):
        rows_by_group[hypothesis.comparison.group].append(features)
    return [Alternative(rows, group == case.answer) for group, rows in rows_by_group.items()]


def count_outcomes(cases: list[Case], weights: dict[str, float]) -> Counter[str]:
    """Count what cleansing would do to the inputs with these weights, at default settings."""
    outcomes: Counter[str] = Counter()
    for case in cases:
        output = case.known_output or case.text
        suggestion = None
        for hypothesis, features in zip(case.hypotheses, case.features, strict=True):
            hypothesis.score = sum(weights[name] * amount for name, amount in features.items())
        for guess in case.guesser.rank(case.hypotheses, 1):
            if guess.confidence >= guess.threshold and not guess.veto:
                output = guess.value.text
            elif guess.confidence >= model.SUGGEST:
                suggestion = guess.value.text
        outcomes += count_outcome(case.text, case.answer, output, suggestion)
    return outcomes


def print_table(
    title: str,
    families: dict[str, list[Case]],
    weights_by_family: dict[str, dict[str, float]],
    labelled: list[str],
) -> None:
    """Print the figures of each family, and then those of the labelled tasks together."""
    outcomes = {name: count_outcomes(families[name], weights_by_family[name]) for name in families}
    rows = {name: percentages(outcomes[name]) for name in families}
    overall = percentages(sum((outcomes[name] for name in labelled), Counter()))
    overall["recall"] = mean(rows[name]["recall"] for name in labelled)
    overall["reach"] = mean(rows[name]["reach"] for name in labelled)
    overall["damage"] = max(rows[name]["damage"] for name in labelled)
    rows["labelled tasks"] = overall
    print(f"\n{title:16}" + "".join(f"{name:>12}" for name in overall))
    for name, row in rows.items():
        print(f"{name:16}" + "".join(f"{figure:12.1f}" for figure in row.values()))


def main(folder: Path, write: bool) -> None:
    """Fit the weights, write them if that is asked for, and print the three tables."""
    labelled_tasks = guess_tasks.labelled(folder)
    labelled = [task.name for task in labelled_tasks]
    tasks = labelled_tasks + guess_tasks.generated()
    without_names = cases_by_family(tasks, WithoutNames(**vars(word_lists())))
    weights = fit(without_names.values())
    if write:
        target = Path(model.__file__).with_name("weights.json")
        target.write_text(json.dumps(weights, indent=2) + "\n")
    with_names = cases_by_family(tasks, word_lists())
    print_table("fitted on all", with_names, dict.fromkeys(with_names, weights), labelled)
    left_out_weights = {}
    for left_out in without_names:
        others = [cases for family, cases in without_names.items() if family != left_out]
        left_out_weights[left_out] = fit(others)
    print_table("left out", with_names, left_out_weights, labelled)
    print_table("and names hidden", without_names, left_out_weights, labelled)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--write" in sys.argv)
