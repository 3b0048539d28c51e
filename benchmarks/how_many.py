"""How many votes to take, beside resampling with `Counter`."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.timing import Row, race
from voting import stopping_curve, vote_curve

SIZES, MOST = [1, 3, 5, 9, 40], 40
# On these samples, so many draws leave a standard error of about 0.0005, as ours do.
DRAWS = 400_000


def model_samples(items: int, samples: int = 80) -> list[list[int]]:
    """Return answers to items of mixed difficulty, with a long tail of wrong ones. 0 is right."""
    rng = np.random.default_rng(0)
    wrong = rng.random((items, samples)) > rng.beta(0.6, 0.6, (items, 1))
    return (wrong * rng.zipf(1.5, (items, samples))).tolist()


def credit(counts: Counter[int]) -> float:
    top = max(counts.values())
    return 1 / list(counts.values()).count(top) if counts[0] == top else 0


def resampled_votes(table: list[list[int]]) -> list[float]:
    rng, rows = random.Random(0), table * (DRAWS // len(table))
    return [sum(credit(Counter(rng.sample(row, k))) for row in rows) / len(rows) for k in SIZES]


def resampled_stops(table: list[list[int]], leads: int = 5) -> list[float]:
    """One pass through each order serves the first few leads, and ends at the last of them."""
    rng, rows, totals = random.Random(0), table * (DRAWS // len(table)), [0.0] * leads
    for row in rows:
        counts: Counter[int] = Counter()
        reached = 0
        for answer in rng.sample(row, MOST):
            counts[answer] += 1
            first, second, *_ = *sorted(counts.values(), reverse=True), 0
            if first - second > reached:
                totals[reached] += answer == 0
                reached += 1
                if reached == leads:
                    break
        for lead in range(reached, leads):
            totals[lead] += credit(counts)
    return [total / len(rows) for total in totals]


def close(ours: Any, theirs: list[float]) -> bool:
    return np.allclose(ours["accuracy"].iloc[: len(theirs)], theirs, rtol=0, atol=0.003)


def rows() -> Iterator[Row]:
    table, gold, size = model_samples(500), [0] * 500, "500 × 80"
    yield race(
        f"`vote_curve`, {size}, five sizes",
        lambda: vote_curve(table, gold, SIZES),
        "`Counter`",
        lambda: resampled_votes(table),
        20,
        close,
    )
    yield race(
        f"`stopping_curve`, {size}",
        lambda: stopping_curve(table, gold, MOST),
        "`Counter`",
        lambda: resampled_stops(table),
        20,
        close,
    )
