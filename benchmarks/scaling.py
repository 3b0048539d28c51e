"""What ten times the input costs, in time and in memory."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import voting
from benchmarks.samples import crowd, vote_table
from benchmarks.timing import Call, Row, duration, measure


def peak_bytes(call: Call) -> int:
    """Return the most memory that the call holds at once, beyond its input."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def growth(name: str, size: int, unit: str, arguments: Callable[[int], dict[str, Any]]) -> Row:
    calls = [partial(getattr(voting, name), **arguments(n)) for n in (size // 10, size)]
    (small_time, large_time), _ = measure(*calls)
    small_memory, large_memory = map(peak_bytes, calls)
    return {
        "Work": f"`{name}`, {size:,} {unit}",
        "Time": f"{duration(large_time)} ({large_time / small_time:.1f}×)",
        "Memory": f"{large_memory / 1e6:.1f} MB ({large_memory / small_memory:.1f}×)",
    }


def rows() -> Iterator[Row]:
    def voters(*shape: int) -> np.ndarray:
        return np.random.default_rng(0).uniform(0.4, 0.9, shape)

    def with_key(items: int) -> dict[str, Any]:
        return dict(zip(["votes", "gold"], vote_table(items), strict=True))

    million = 1_000_000
    yield growth("jury_accuracy", million, "juries of 11", lambda n: {"accuracies": voters(n, 11)})
    yield growth("log_jury_error", million, "voters", lambda n: {"accuracies": voters(n)})
    yield growth("dilution_study", 50_000, "items × 5 trials", lambda n: {"items": n, "trials": 5})
    yield growth("majority_vote", million, "× 11", lambda n: {"votes": vote_table(n, 10)[0]})
    yield growth(
        "dawid_skene", 2 * million, "votes", lambda n: {"votes": crowd(n // 5).drop(columns="gold")}
    )
    yield growth("audit", 200_000, "× 11", with_key)
