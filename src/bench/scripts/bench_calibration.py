"""Holds the confidences in files of candidates to the test outputs, and prints a Markdown report.

The calibration error is the mean over the answers of the gap between their bin's mean confidence
and its share right, for five bins of equal width. Stand-ins of no confidence are left out.
"""

import argparse

from answers import add_arguments, load_candidates, load_tasks
from reporting import table

BINS = 5
SURE = 0.9
Judged = list[tuple[float, bool]]


def binned(answers: Judged) -> list[Judged]:
    return [[a for a in answers if min(int(a[0] * BINS), BINS - 1) == n] for n in range(BINS)]


def share(part: float, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "none"


def figures(answers: Judged) -> list[str]:
    gaps = sum(abs(sum(confidence - right for confidence, right in own)) for own in binned(answers))
    sure = [right for confidence, right in answers if confidence >= SURE]
    all_right = sum(right for _, right in answers)
    error = f"{gaps / len(answers):.3f}" if answers else "none"
    counts = [str(len(answers)), str(all_right), error, str(len(sure))]
    return [*counts, share(sum(sure), len(sure)), share(sum(sure), all_right)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    options = parser.parse_args()
    tasks = load_tasks(options.arcbatt, options.tasks, options.ids)
    found = load_candidates(options.files, list(tasks))

    def judged(most: int | None) -> Judged:
        return [
            (answer["confidence"], answer["grid"] == pair["output"])
            for task, tests in found.items()
            for answers, pair in zip(tests, tasks[task]["test"], strict=True)
            for answer in answers[:most]
            if answer["confidence"] > 0
        ]

    print(f"# The calibration on {len(found)} tasks\n")
    kinds = {"First answers": 1, "Both attempts": 2, "All candidates": None}
    headings = ["Of", "Answers", "Right", "Error", f"At {SURE} or more", "Of those right"]
    rows = [[name, *figures(judged(most))] for name, most in kinds.items()]
    print(table([*headings, "Their share of the right"], rows))
    print("\n## Both attempts, by confidence\n")
    rows = [
        [
            f"{n / BINS:.1f} to {(n + 1) / BINS:.1f}",
            str(len(own)),
            share(sum(confidence for confidence, _ in own), len(own)),
            share(sum(right for _, right in own), len(own)),
        ]
        for n, own in enumerate(binned(judged(2)))
    ]
    print(table(["Confidence", "Answers", "Mean confidence", "Right"], rows))


if __name__ == "__main__":
    main()
