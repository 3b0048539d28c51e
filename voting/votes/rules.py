"""The majority vote, plain or weighted."""

from typing import Any

import numpy as np

from voting._numerics.checks import check_weights, in_voters_order
from voting._numerics.margins import finite_weights
from voting.reading import has_names, read
from voting.reading.options import Options
from voting.votes.counting import leaders_of_list, leaders_of_table
from voting.votes.decision import Decision
from voting.votes.labels import MISSING, encode, is_pandas, recode
from voting.votes.table import Votes, check_grid

_FEW_LABELS = 32  # Past this, one pass per label costs more than counting vote by vote.


def majority_vote(
    votes: Any, weights: Any = None, *, labels: Any = None, **options: Any
) -> Decision:
    """Give each item the label with the most votes, or the greatest total weight.

    Parameters
    ----------
    votes : array_like, DataFrame, Votes or path
        Items x voters labels of any type; ``None`` and NaN abstain. A flat list is one item.
        A DataFrame or a file is read by :func:`read_votes`, so its ids and key do not vote.
    weights : array_like, Series or dict, optional
        One weight per voter; a Series or dict is matched to named voters by name. A weight of
        0 abstains and a negative one counts against the label chosen. Voters of infinite
        weight decide among themselves, and the rest break their ties.
    labels : array_like, optional
        Further labels that nobody chose. They matter only when negative weights elect one.
    **options
        Those of :func:`read_votes`.

    Returns
    -------
    Decision

    Examples
    --------
    >>> majority_vote(["cat", "dog", "dog"])
    Decision(winner='dog', tied=False)
    >>> majority_vote([1, 1, 0], weights=[0.1, 0.2, 0.3])
    Decision(winner=0, tied=True)
    """
    single, spelling, rows = False, None, None
    if isinstance(votes, Votes) or has_names(votes) or options:
        table = (
            votes
            if isinstance(votes, Votes) and not options
            else read(votes, None, Options(**options))
        )
        codes, seen, items, voters = table.label, table.labels, table.items, table.voters
        shape, spelling, rows = (len(items), len(voters)), table.spelling, table.rows
    else:  # An array needs no reading, and so no pandas.
        codes, seen = encode(votes)
        single, codes = codes.ndim == 1, check_grid(codes)
        shape, (items, voters) = codes.shape, names_of(votes)
    if labels is not None:
        new, merged = encode([*seen, *label_list(labels)], "labels")
        codes, seen = recode(codes, new[: len(seen)]), merged
    if weights is not None:
        weights = finite_weights(weights_of(weights, shape[1], voters))

    if codes.ndim == 2 and len(seen) <= _FEW_LABELS:
        leaders = leaders_of_table(codes, len(seen), weights)
    else:
        item, voter = np.nonzero(codes != MISSING) if codes.ndim == 2 else (table.item, table.voter)
        label = codes[item, voter] if codes.ndim == 2 else codes
        weight = None if weights is None else weights[voter]
        leaders = leaders_of_list(item, label, (shape[0], len(seen)), weight)
    if len(seen) == 1 and weights is not None and weights.min() < 0:
        totals = (codes == 0) @ weights if codes.ndim == 2 else np.bincount(item, weight)
        if totals.min() < 0:
            raise ValueError(
                f"The negative weights vote against {seen.tolist()[0]!r}, the only label in "
                "votes. Name the alternative with labels=[...]."
            )
    return Decision(leaders, seen, items, single=single, spelling=spelling, rows=rows)


def names_of(table: Any) -> tuple[Any, Any]:
    """The names of the rows and of the voters, where the table has them."""
    if not is_pandas(table):
        return None, None
    return (table.index, table.columns) if table.ndim == 2 else (None, table.index)


def weights_of(weights: Any, n: int, voters: Any) -> np.ndarray:
    weights = check_weights(in_voters_order(weights, voters, n), n)
    if weights.ndim > 1:
        raise ValueError(f"weights has shape {weights.shape}. Give one flat list, for all items.")
    return weights


def label_list(labels: Any) -> list:
    if isinstance(labels, str | bytes) or not np.iterable(labels):
        raise ValueError(f"labels must be a list; got {labels!r}. Write [{labels!r}].")
    return list(labels)
