"""How should these votes be combined? An audit compares the rules, and explains its choice."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from os import PathLike
from pathlib import Path
from typing import Unpack

from voting._numerics.threads import one_thread
from voting.auditing.panels import check_costs
from voting.auditing.report import Report
from voting.combining.training import Training, check_settings
from voting.errors import InputError
from voting.reading.containers import KeySource, Source
from voting.reading.groups import Groups
from voting.reading.options import Caller, ReadingOptions
from voting.reading.reader import read_as_votes
from voting.votes.majority import Weights
from voting.votes.table import Votes


def audit(
    votes: Source,
    gold: KeySource = None,
    *,
    seed: int = 0,
    metric: str = "accuracy",
    groups: Groups = None,
    costs: Weights | None = None,
    labels: Iterable[Hashable] | None = None,
    **options: Unpack[ReadingOptions],
) -> Report:
    """Measure a jury, and name the best way to combine its votes.

    Each rule is learnt on four fifths of the keyed items and scored on the rest, five times over.
    The simpler rule wins unless another is shown to be better, and a gain is called clear only if
    its paired 99% interval excludes zero. This assumes that future items will be like these.

    Parameters
    ----------
    votes : array_like, DataFrame, Votes or path
        Items x voters labels, where ``None`` and NaN abstain; a DataFrame with the columns
        ``task``, ``worker`` and ``label``; or a file for :func:`read_votes`. A DataFrame's
        key, ids and other columns that do not vote are found as they are in a file.
    gold : array_like, Series, dict or str, optional
        The answer key, or the name of its column or file. It may cover only some items, if
        they were chosen at random. Without one, the report names a rule but gives no accuracy.
    seed : int
        Decides which items are held out together.
    metric : {"accuracy", "balanced"}
        "balanced" makes every score the mean recall over the classes, so that a rare class
        counts as much as a common one.
    groups : array_like, Series, dict or str, optional
        Each item's group, or the name of its column, where some items belong together: one
        patient's scans, or one question's paraphrases. Runs of near-copies are noticed unless this
        is given, and ``""`` says that every item stands alone.
    costs : array_like, Series or dict, optional
        The price of each voter's vote, for finding the cheapest ``panels``.
    labels, **options
        Those of :func:`read_votes`.

    Returns
    -------
    Report

    See Also
    --------
    Report : What the audit found, and how to apply its choice to new votes.
    Combiner : The rule itself, to save or to use in scikit-learn.
    read_votes : How a table and its key are read.
    majority_vote : The plain or weighted vote, with no audit.
    dawid_skene : Estimates of the labels and the voters, without a key.
    best_subjury : The best sub-jury of independent voters whose accuracies are known.

    References
    ----------
    The sources of the weighted vote, the confusion matrices and the stack, in that order:

    - Shmuel Nitzan and Jacob Paroush (1982). Optimal decision rules in uncertain dichotomous
      choice situations. *International Economic Review* 23(2), 289–297.
    - A. P. Dawid and A. M. Skene (1979). Maximum likelihood estimation of observer error-rates
      using the EM algorithm. *Applied Statistics* 28(1), 20–28.
    - Leo Breiman (1996). Stacked regressions. *Machine Learning* 24, 49–64. It credits the idea
      to David Wolpert (1992).

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> gold = rng.integers(2, size=2000)
    >>> right = rng.random((2000, 5)) < [0.85, 0.75, 0.75, 0.53, 0.53]
    >>> report = audit(np.where(right, gold[:, None], 1 - gold[:, None]), gold)
    >>> report.verdict, report.choice, report.diluters
    ('gain', 'sub-jury', [3, 4])
    """
    check_settings("auto", metric, seed)
    caller = Caller("audit", reports=True)
    table = read_as_votes(votes, gold, {"labels": labels, **options}, caller, groups=groups)
    _check_there_is_a_vote(table)
    prices = None if costs is None else check_costs(costs, table)

    paths = [source for source in (votes, gold) if isinstance(source, str | PathLike)]
    sources = tuple(Path(path).absolute() for path in paths)
    with one_thread():
        training = Training(table, "auto", metric, seed)
    return Report(training, prices, sources)


def _check_there_is_a_vote(table: Votes) -> None:
    n_votes = len(table.item)
    if len(table.voters) < 2 or n_votes == 0:
        raise InputError(
            f"An audit needs two voters and a vote, but there are {len(table.voters)} and "
            f"{n_votes:,}. In an array, the voters lie along the last axis.",
            for_command=f"An audit needs two voters and a vote, but the table has "
            f"{len(table.voters)} and {n_votes:,}. {' '.join(table.notes[:2])}",
        )
