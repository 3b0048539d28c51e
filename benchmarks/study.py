"""The study, beside a plain loop."""

import math
from typing import Any

import numpy as np

import voting
from benchmarks.timing import Row, race

FIVE = [0.85, 0.75, 0.75, 0.53, 0.53]


def plain_study(trials: int = 200, items: int = 5000) -> list[float]:
    """The mean change at each alpha, by a plain loop that finds each offset by bisection."""
    random, means = np.random.default_rng(1), []
    for alpha in (math.inf, 50, 10, 5, 2, 1, 0.5, 0.2, 0.1):
        deltas = []
        for _ in range(trials):
            x = np.zeros(items)
            if alpha < math.inf:
                x = np.log(random.gamma(alpha, size=items) / random.gamma(alpha, size=items))
            hardness, right = 2 * x, []
            for target in FIVE:
                low, high = -50.0, 50.0
                for _ in range(40):
                    offset = (low + high) / 2
                    chance = 1 / (1 + np.exp(hardness - offset))
                    low, high = (offset, high) if chance.mean() < target else (low, offset)
                right.append(random.random(items) < chance)
            deltas.append(np.mean(np.sum(right, 0) >= 3) - np.mean(np.sum(right[:3], 0) >= 2))
        means.append(float(np.mean(deltas)))
    return means


def within_sampling_error(study: Any, means: list[float]) -> bool:
    return (abs(study.delta - means) < 4 * study.delta_sd * math.sqrt(2 / 200)).all()


def study() -> Row:
    return race(
        "`dilution_study`, default size",
        lambda: voting.dilution_study(progress=False),
        "a NumPy loop",
        plain_study,
        8,
        within_sampling_error,
    )
