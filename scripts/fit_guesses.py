"""Fit the weights of guessing. Run: python -m scripts.fit_guesses DATA_FOLDER [--write]

Prints the figures with all tasks fitted on, then with each family of tasks left out in turn. The
names that ship with dqs hold many of the tasks' real values, so the fit does without them, and so
does the last table: it shows what a list from an unknown country can expect.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from dqs.cleansing.guessing import model
from dqs.cleansing.guessing.evidence import Account
from dqs.cleansing.guessing.guesser import Guesser
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Step
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import Domain
from dqs.text.word_lists import WordLists, word_lists
from scripts import guess_tasks

# What can only speak for a guess, or against it, whatever one task happens to reward.
FOR = {"words matched", "all words matched", "telling length"}
AGAINST = {"words added", "words replaced", "weight dropped", "reordered"}
AGAINST |= {"spelling: number added or dropped", "wording: number added or dropped", "code"}
RIDGE = 0.3
CASES_PER_FAMILY = 1000  # what each family weighs, however many cases it has


class Case(NamedTuple):
    """`known` is the output where stored knowledge decides, and no guess is made."""

    text: str
    answer: str
    known: str | None
    guesser: Guesser
    accounts: list[Account]


class WithoutNames(WordLists):
    """Recognises no cell as a name."""

    def is_name(self, word: str) -> bool:
        return False


def prepare(tasks: list[guess_tasks.Task], lists: WordLists) -> dict[str, list[Case]]:
    families = defaultdict(list)
    for task in tasks:
        groups = Groups()
        for value in task.values:
            groups.add(value)
        judge = Judge(Domain(task.name, values=tuple(groups)))
        texts = [text.strip() for text, _ in task.cases]
        guesser = Guesser(judge.lexicon, complete=False, lists=lists)
        verdicts = judge.judge(texts, guessing=False)
        found = zip(task.cases, verdicts, guesser.accounts(texts), strict=True)
        for (text, answer), verdict, accounts in found:
            known = None if verdict.step is Step.UNKNOWN else verdict.output
            case = Case(text, answer, known, guesser, [] if known else accounts)
            families[task.name.split("/")[0]].append(case)
    return families


def fit(families: list[list[Case]]) -> dict[str, float]:
    """Maximum likelihood, where a group scores as its best account does."""
    rows, group_starts, case_starts, right, case_weights = [], [], [], [], []
    for cases in families:
        for case in (case for case in cases if case.accounts):
            case_starts.append(len(group_starts))
            case_weights.append(CASES_PER_FAMILY / len(cases))
            by_group = defaultdict(list)
            for account in case.accounts:
                by_group[case.guesser.group(account.position)].append(account.features)
            for group, features in by_group.items():
                group_starts.append(len(rows))
                right.append(group == case.answer)
                rows += features
    names = sorted({name for row in rows for name in row})
    x = csr_array(np.array([[row.get(name, 0) for name in names] for row in rows]))
    case_of = np.repeat(np.arange(len(case_starts)), np.diff([*case_starts, len(group_starts)]))
    group_of = np.repeat(np.arange(len(group_starts)), np.diff([*group_starts, len(rows)]))
    weight, hit = np.array(case_weights), np.array(right)

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        scores = x @ w
        best = np.maximum.reduceat(scores, group_starts)
        log_total = np.logaddexp(0, np.logaddexp.reduceat(best, case_starts))
        value = weight @ log_total - (weight[case_of] * hit) @ best + RIDGE * w @ w / 2
        is_best = scores == best[group_of]
        chances = np.exp(best - log_total[case_of])
        pull = weight[case_of] * (chances - hit) / np.bincount(group_of, is_best)
        return value, (pull[group_of] * is_best) @ x + RIDGE * w

    bounds = [(0 if name in FOR else None, 0 if name in AGAINST else None) for name in names]
    start = np.zeros(len(names))
    found = minimize(loss, start, jac=True, bounds=bounds, options={"maxcor": 50, "ftol": 1e-9})
    return {name: round(float(w), 3) for name, w in zip(names, found.x, strict=True)}


def count(cases: list[Case], weights: dict[str, float]) -> Counter[str]:
    n: Counter[str] = Counter()
    for case in cases:
        output, suggestion = case.known or case.text, None
        for guess in case.guesser.rank(case.accounts, 1, weights):
            if guess.confidence >= guess.threshold and not guess.veto:
                output = guess.value.text
            elif guess.confidence >= model.SUGGEST:
                suggestion = guess.value.text
        n += tally(case.text, case.answer, output, suggestion)
    return n


def tally(text: str, answer: str, output: str, suggestion: str | None) -> Counter[str]:
    changed = output != text
    return Counter(
        needed=bool(answer),
        alone=not answer,
        changed=changed,
        right=changed and output == answer,
        damaged=changed and not answer,
        suggested=suggestion is not None,
        helpful=suggestion == answer,
    )


def figures(n: Counter[str]) -> dict[str, float]:
    shares = {
        "precision": (n["right"], n["changed"]),
        "recall": (n["right"], n["needed"]),
        "damage": (n["damaged"], n["alone"]),
        "reach": (n["right"] + n["helpful"], n["needed"]),
        "suggestions": (n["helpful"], n["suggested"]),
    }
    return {name: 100 * part / max(whole, 1) for name, (part, whole) in shares.items()}


def report(title: str, counts: dict[str, Counter[str]], pooled: list[str]) -> None:
    rows = {name: figures(n) for name, n in counts.items()}
    total = figures(sum((counts[name] for name in pooled), Counter()))
    total |= {each: mean(rows[name][each] for name in pooled) for each in ("recall", "reach")}
    rows["labelled tasks"] = total | {"damage": max(rows[name]["damage"] for name in pooled)}
    print(f"\n{title:16}" + "".join(f"{name:>12}" for name in total))
    for name, row in rows.items():
        print(f"{name:16}" + "".join(f"{figure:12.1f}" for figure in row.values()))


def main(folder: Path, write: bool) -> None:
    real = guess_tasks.labelled(folder)
    pooled = [task.name for task in real]
    tasks = real + guess_tasks.generated()
    blind = prepare(tasks, WithoutNames(**vars(word_lists())))
    weights = fit(list(blind.values()))
    if write:
        target = Path(model.__file__).with_name("weights.json")
        target.write_text(json.dumps(weights, indent=2) + "\n")
    shipped = prepare(tasks, word_lists())
    report("fitted on all", {name: count(c, weights) for name, c in shipped.items()}, pooled)
    without = {name: fit([c for other, c in blind.items() if other != name]) for name in blind}
    for title, families in ("left out", shipped), ("and names hidden", blind):
        report(title, {name: count(c, without[name]) for name, c in families.items()}, pooled)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--write" in sys.argv)
