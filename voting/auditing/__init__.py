"""Should these voters vote, and which of them? First findings, then advice, then text and page."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from voting._numerics.checks import check_choice, check_limit
from voting._numerics.lazy import threadpoolctl
from voting.auditing.advice import advise
from voting.auditing.findings import measure
from voting.auditing.report import Report
from voting.auditing.scoring import METRICS
from voting.reading import read_votes

MOST_VOTES = 25_000_000


def audit(
    votes: Any, gold: Any = None, *, seed: int = 0, metric: str = "accuracy", **options: Any
) -> Report:
    """Measure a jury, and name the best way to combine its votes.

    Each rule is learnt on four fifths of the keyed items and scored on the rest, five times over.
    A gain is claimed only if its paired 99% interval excludes zero. This assumes that the items
    are independent, and that future items will be like them.

    Parameters
    ----------
    votes : array_like, DataFrame, Votes or path
        Items x voters labels, where ``None`` and NaN abstain; a DataFrame with the columns
        ``task``, ``worker`` and ``label``; or a file for :func:`read_votes`. A DataFrame's
        key, ids and other columns that do not vote are found as they are in a file.
    gold : array_like, Series, dict or str, optional
        The answer key, or the name of its column or file. It may cover only some items.
        Without one, the report gives agreement and estimates, but no accuracy.
    seed : int
        Decides which items are held out together.
    metric : {"accuracy", "balanced"}
        "balanced" makes every score the mean recall over the classes, so that a rare class
        counts as much as a common one.
    **options
        Those of :func:`read_votes`.

    Returns
    -------
    Report

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> gold = rng.integers(2, size=2000)
    >>> right = rng.random((2000, 5)) < [0.85, 0.75, 0.75, 0.53, 0.53]
    >>> report = audit(np.where(right, gold[:, None], 1 - gold[:, None]), gold)
    >>> report.verdict, report.choice, report.diluters
    ('gain', 'sub-jury', [3, 4])
    """
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed must be a whole number from 0 up; got {seed!r}.")
    check_choice(metric, "metric", METRICS)
    table = read_votes(votes, gold, **options)
    check_limit(len(table.item), MOST_VOTES, "votes", "Audit a sample of the items.", "votes")
    if len(table.voters) < 2 or not len(table.item):
        raise ValueError("votes needs at least two voters, along its last axis, and one vote.")
    sources = tuple(Path(x).absolute() for x in (votes, gold) if isinstance(x, str | PathLike))
    with threadpoolctl.threadpool_limits(1):  # On products this small, more threads only spin.
        return Report(**vars(advise(measure(table, seed, metric))), sources=sources)
