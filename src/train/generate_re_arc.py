"""Makes a task of four pairs with each of re-arc's generators, which are Michael Hodel's.

Usage: generate_re_arc.py CHECKOUT FOLDER
"""

import importlib
import json
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

PAIRS = 4
TRIES = 12
# Its harder pairs are unlike any that people draw.
DIFFICULTY = (0.0, 0.4)


def pairs_of(generate: Callable[..., Any], verify: Callable[..., Any]) -> list[Any]:
    pairs: list[Any] = []
    for _ in range(TRIES):
        try:
            pair = generate(*DIFFICULTY)
            if verify(pair["input"]) == pair["output"] != pair["input"]:
                pairs.append(pair)
        except Exception:  # re-arc itself draws again after any failure.
            continue
        if len(pairs) == PAIRS:
            return pairs
    return []


def main() -> None:
    sys.path.insert(0, sys.argv[1])
    generators, verifiers = map(importlib.import_module, ("generators", "verifiers"))
    random.seed(0)
    for name in sorted(vars(generators)):
        task = name.removeprefix("generate_")
        if task == name:
            continue
        if pairs := pairs_of(getattr(generators, name), getattr(verifiers, f"verify_{task}")):
            text = json.dumps({"train": pairs[:-1], "test": pairs[-1:]})
            Path(sys.argv[2], f"{task}.json").write_text(text)


if __name__ == "__main__":
    main()
