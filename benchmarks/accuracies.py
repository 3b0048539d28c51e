"""Exact accuracies, beside SciPy and a compiled Poisson binomial distribution."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np
from scipy.stats import betabinom, binom, poisson_binom

from benchmarks.study import FIVE, study
from benchmarks.timing import Row, optional, race, same_numbers
from voting import correlated_accuracy, jury_accuracy, log_jury_error, majority_accuracy


def equal(work: str, p: Any, n: Any, target: float | None = None) -> Row:
    half = n // 2
    return race(
        f"`majority_accuracy`, {work}",
        lambda: majority_accuracy(p, n),
        "`binom.sf`",
        lambda: binom.sf(half, n, p),
        target,
    )


def unequal(work: str, p: np.ndarray, target: float | None = None) -> Row:
    return race(
        f"`jury_accuracy`, {work}",
        lambda: jury_accuracy(p),
        "`poisson_binom.sf`",
        lambda: poisson_binom.sf(p.shape[-1] // 2, p),
        target,
    )


def log_error(n: int, target: float | None = None) -> Row:
    # The peer cannot resolve a tiny error, so the jury is one whose error it can confirm.
    p = np.random.default_rng(n).uniform(0.3, 0.7, n)
    p += 0.5 + 1 / np.sqrt(n) - p.mean()
    peer = optional("fast_poibin")
    if peer:
        peer.PoiBin(p[:2000])  # Its first call compiles it.
    return race(
        f"`log_jury_error`, {n:,} voters",
        lambda: log_jury_error(p),
        "fast-poibin",
        peer and (lambda: peer.PoiBin(p).cdf[n // 2]),
        target,
        agree=lambda ours, theirs: same_numbers(np.exp(ours), theirs),
    )


def rows() -> Iterator[Row]:
    random, odd = np.random.default_rng(0), np.arange(1, 200, 2)
    yield equal("one call", 0.6, 11, 5)
    yield equal("1,000 p × 100 odd n", np.linspace(0.001, 0.999, 1000)[:, None], odd, 20)
    sizes = 2 * random.integers(500, size=100_000) + 1
    yield equal("100,000 scattered pairs", random.random(100_000), sizes)
    # SciPy 1.18 made its own stacks several times faster.
    newer_scipy = tuple(map(int, version("scipy").split(".")[:2])) >= (1, 18)
    yield unequal("5 voters", np.array(FIVE), 5)
    stack = random.uniform(0.4, 0.9, (100_000, 11))
    yield unequal("100,000 juries of 11", stack, 5 if newer_scipy else 25)
    yield unequal("1,000 juries of 101", random.uniform(0.3, 0.75, (1000, 101)))
    yield log_error(1001)
    yield log_error(1_000_001, 4)
    yield race(
        "`correlated_accuracy`, 100 odd n",
        lambda: correlated_accuracy(0.7, odd, 0.2),
        "`betabinom.sf`",
        lambda: betabinom.sf(odd // 2, odd, 2.8, 1.2),
    )
    yield study()
