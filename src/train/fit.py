"""Fits the guide, its fragments and the ranker to what `record` printed.

Usage: fit.py SEARCH_FOLDER RECORDS...
"""

import math
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from network import HEADING, Array, Network

FINDERS = re.findall(
    r"^RULE\((\w+)", (Path(__file__).parents[1] / "search/rules/rules.def").read_text(), re.M
) + ["enumeration", "composition"]
# Tasks that the engine made are easier than those that people make.
WEIGHTS = {"real": 1.0, "made": 0.4}
# The guide is trained on every budget, and then always asked about this one.
USUAL_BUDGET = 30_000
LEAST_USES = 12
# An operation that more programs call only joins the others.
MOST_SHARE = 0.25
LEAST_FRAGMENT_TASKS = 4


@dataclass
class Example:
    task: int
    weight: float
    features: Array
    budget: int = 0
    labels: set[str] = field(default_factory=set)
    operations: set[str] | None = None


@dataclass
class Records:
    visits: list[Example] = field(default_factory=list)
    candidates: list[Example] = field(default_factory=list)
    # For each test input of each round: its candidates that have an answer, and which are right.
    contests: list[list[tuple[int, bool]]] = field(default_factory=list)
    contest_weights: list[float] = field(default_factory=list)
    fragments: dict[tuple[int, str, str], set[int]] = field(
        default_factory=lambda: defaultdict(set)
    )

    def read(self, path: Path) -> None:
        task, kind, first, budget = 0, "", 0, 0
        for line in path.read_text().splitlines():
            tag, *fields = line.split("\t")
            if tag == "task":
                task, kind = int(fields[0]), fields[1]
            elif tag == "round":
                first, budget = len(self.contests), int(fields[0])
            elif tag == "visit":
                features = np.array(fields[1].split(), dtype=np.float32)
                labels = set(fields[2].split())
                self.visits.append(Example(task, WEIGHTS[kind], features, int(fields[0]), labels))
            elif tag == "program":
                self.visits[-1].operations = set(re.findall(r"(\w+)\(", fields[1]))
            # The figure is where every enumeration starts, so it needs no fragments.
            elif tag == "fragment" and kind == "real" and "foreground(" not in fields[2]:
                self.fragments[int(fields[0]), fields[1], fields[2]].add(task)
            elif tag == "judged":
                answers = fields[1].split()
                for test, answer in enumerate(answers):
                    if first + test == len(self.contests):
                        self.contests.append([])
                        # A task's rounds are much alike, and the last is what users see.
                        share = 1 if budget > 25_000 else 0.5
                        self.contest_weights.append(share * WEIGHTS[kind] / len(answers))
                    if answer != "0":
                        self.contests[first + test].append((len(self.candidates), answer == "1"))
                features = np.array(fields[0].split(), dtype=np.float32)
                self.candidates.append(Example(task, WEIGHTS[kind], features))


def held_out(examples: list[Example]) -> Array:
    return np.array([example.task % 5 == 0 for example in examples])


def fit_guide(visits: list[Example]) -> str:
    programs = [visit.operations for visit in visits if visit.operations is not None]
    uses = Counter(name for program in programs for name in program)
    tasks = Counter(
        name for name, _ in {(n, v.task) for v in visits for n in v.operations or set()}
    )
    operations = sorted(
        name
        for name in uses
        if tasks[name] >= LEAST_USES and uses[name] < MOST_SHARE * len(programs)
    )
    stages = ["gain", *FINDERS]
    labels = np.array(
        [
            [name in visit.labels for name in stages]
            + [name in (visit.operations or set()) for name in operations]
            for visit in visits
        ],
        dtype=np.float32,
    )
    weights = np.outer([visit.weight for visit in visits], np.ones(labels.shape[1]))
    weights[[visit.operations is None for visit in visits], len(stages) :] = 0
    # What a view is worth is read from this one alone, and only an open task can show it.
    weights[:, 0] *= [0 if "needless" in visit.labels else 4 for visit in visits]
    rates = ((weights * labels).sum(0) + 0.5) / (weights.sum(0) + 1)
    usual = np.log(rates / (1 - rates))
    budgets = [math.log2((visit.budget + 1) / USUAL_BUDGET) for visit in visits]
    features = np.column_stack([[visit.features for visit in visits], budgets])

    def loss(outputs: Array, rows: Array) -> tuple[float, Array]:
        logits = outputs + usual
        cost = (weights[rows] * (np.logaddexp(0, logits) - labels[rows] * logits)).sum()
        return float(cost), weights[rows] * (1 / (1 + np.exp(-logits)) - labels[rows])

    network = Network(features, hidden=32, outputs=labels.shape[1])
    network.fit("guide", loss, held_out(visits), penalty=300)
    # An operation's output is how much likelier it is than usual.
    offsets = np.concatenate([usual[: len(stages)], np.zeros(len(operations))])
    names = stages + [f"{name}()" for name in operations]
    return network.text(names, offsets, unused_features=1)


def fit_ranker(records: Records) -> str:
    members = [(n, *member) for n, contest in enumerate(records.contests) for member in contest]
    contests, candidates, is_right = (np.array(column) for column in zip(*members, strict=True))
    weights = np.array(records.contest_weights)
    features = np.array([candidate.features for candidate in records.candidates])

    def loss(outputs: Array, rows: Array) -> tuple[float, Array]:
        """Each test input is a choice among its candidates and "none", whose odds are 1."""
        places = np.full(len(features), -1)
        places[rows] = np.arange(len(rows))
        taken = places[candidates] >= 0
        contest, place, right = contests[taken], places[candidates[taken]], is_right[taken]
        odds = np.exp(np.clip(outputs[place, 0], -30, 30))
        total = 1 + np.bincount(contest, odds, len(weights))
        won = np.bincount(contest, odds * right, len(weights))
        won[won == 0] = 1
        slopes = weights[contest] * odds * (1 / total[contest] - right / won[contest])
        cost = (weights * np.log(total / won)).sum()
        return float(cost), np.bincount(place, slopes, len(rows))[:, None]

    network = Network(features, hidden=8, outputs=1)
    network.fit("ranker", loss, held_out(records.candidates), penalty=90)
    return network.text(["right"], np.zeros(1))


def fragments_text(fragments: dict[tuple[int, str, str], set[int]]) -> str:
    """A fragment is cheaper than its two steps by a bit for each doubling of its tasks."""
    lines = [
        f"{bits - int(math.log2(len(tasks)))} {takes} {expression}\n"
        for (bits, takes, expression), tasks in sorted(fragments.items())
        if len(tasks) >= LEAST_FRAGMENT_TASKS
    ]
    return HEADING + "".join(lines)


def main() -> None:
    folder = Path(sys.argv[1])
    records = Records()
    for path in sys.argv[2:]:
        records.read(Path(path))
    (folder / "guide/guide.txt").write_text(fit_guide(records.visits))
    (folder / "guide/fragments.txt").write_text(fragments_text(records.fragments))
    (folder / "ranking/ranker.txt").write_text(fit_ranker(records))


if __name__ == "__main__":
    main()
