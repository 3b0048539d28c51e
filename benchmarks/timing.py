"""Time a call, alone or beside a peer, and describe the result as one row of a table."""

import subprocess
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

Call = Callable[[], Any]
Row = dict[str, str]

ROUNDS, LONGEST_BATCH, ENOUGH_SECONDS = 15, 0.05, 2.0


def optional(module: str) -> Any:
    """Return a peer's module, or None if it is not installed."""
    try:
        return import_module(module)
    except ImportError:
        return None


def command(*words: str | Path) -> Call:
    """Return a call that runs the command from the project's root, and gives what it prints."""

    def call() -> str:
        done = subprocess.run(words, capture_output=True, text=True, cwd=Path(__file__).parents[1])
        if done.returncode:
            said = (done.stdout + done.stderr)[-2000:]
            raise ValueError(f"{' '.join(map(str, words))} failed:\n{said}")
        return done.stdout

    return call


def measure(*calls: Call) -> tuple[list[float], list[Any]]:
    """Return each call's best time in seconds, and its result.

    The calls take turns, so that a busy moment slows them all. Each is repeated until it has had
    15 rounds or two seconds. Quick calls are timed in batches as long as the slowest call, so that
    each is as likely to be interrupted.
    """
    best, results = [], []
    for call in calls:
        start = perf_counter()
        results.append(call())
        best.append(perf_counter() - start)
    spent = best.copy()
    for _ in range(ROUNDS):
        batch = min(max(*best, 0.002), LONGEST_BATCH)
        for index, call in enumerate(calls):
            if spent[index] < ENOUGH_SECONDS:
                repeats, start = max(1, int(batch / best[index])), perf_counter()
                for _ in range(repeats):
                    call()
                taken = perf_counter() - start
                best[index], spent[index] = min(best[index], taken / repeats), spent[index] + taken
    return best, results


def same_numbers(ours: Any, theirs: Any) -> bool:
    return np.allclose(ours, theirs, rtol=1e-8, atol=1e-11)


def race(
    work: str,
    ours: Call,
    peer_name: str,
    peer: Call | None,
    target: float | None = None,
    agree: Callable[[Any, Any], Any] = same_numbers,
) -> Row:
    """Time our call beside a peer's, and stop if their answers differ."""
    if peer is None:
        return alone(work, ours) | {"Peer": f"{peer_name}, not installed"}
    (our_time, peer_time), results = measure(ours, peer)
    if not agree(*results):
        raise ValueError(f"{work}: our answer differs from that of {peer_name}.")
    ratio = peer_time / our_time
    return {
        "Work": work,
        "Ours": duration(our_time),
        "Peer": f"{peer_name}, {duration(peer_time)}",
        "Speed-up": f"{ratio:.{0 if ratio >= 10 else 1 if ratio >= 0.95 else 2}f}×",
        "Target": "" if target is None else verdict(f"{target:g}×", ratio >= target),
    }


def alone(work: str, ours: Call, target_seconds: float | None = None) -> Row:
    """Time a call that has no peer."""
    (seconds,), _ = measure(ours)
    row = {"Work": work, "Ours": duration(seconds)}
    if target_seconds is not None:
        row["Target"] = verdict(duration(target_seconds), seconds <= target_seconds)
    return row


def verdict(target: str, met: bool) -> str:
    return f"{target}, {'met' if met else '**missed**'}"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.{0 if seconds * scale >= 10 else 1}f}\N{NO-BREAK SPACE}{unit}"
