"""Two rules that take a mean: of probabilities, and of numbers."""

from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.reading import find_cells, has_names, read_votes
from voting.reading.numbers import cells_as_numbers
from voting.reading.options import Options
from voting.reading.probabilities import check_distributions
from voting.reading.repeats import once_each
from voting.votes.counting import leading
from voting.votes.decision import Decision
from voting.votes.labels import encode, is_pandas
from voting.votes.rules import label_list, names_of, weights_of
from voting.votes.table import Votes


def soft_vote(
    probabilities: Any, weights: Any = None, *, labels: Any = None, **options: Any
) -> Decision:
    """Give each item the class with the highest mean probability.

    Parameters
    ----------
    probabilities : array_like or DataFrame
        Items x classes x voters, or classes x voters for one item. Each voter's probabilities
        sum to 1, or are all NaN to abstain. From scikit-learn models, build it with
        ``np.stack([m.predict_proba(X) for m in models], axis=-1)``. A DataFrame has a column
        per voter and a row per class, or per (item, class) pair. A file, or a DataFrame with a row
        per item, is read by :func:`read_votes`, which takes the `options`.
    weights : array_like, Series or dict, optional
        One finite weight per voter, none negative.
    labels : array_like, optional
        The name of each class. By default they are numbered from 0.

    Returns
    -------
    Decision
        Its ``probabilities`` are the means, with the classes in the order of its ``labels``.

    Examples
    --------
    One confident voter outweighs two hesitant ones:

    >>> soft_vote([[0.9, 0.4, 0.4], [0.1, 0.6, 0.6]], labels=["cat", "dog"])
    Decision(winner='cat', tied=False)
    """
    if isinstance(probabilities, Votes) or options or _has_a_row_per_item(probabilities):
        if labels is not None:
            raise ValueError(
                "labels names the classes of an array. In a table with a row per item, end each "
                "column's name with its class, as in 'knn_cat'."
            )
        return _soft_vote_of(read_votes(probabilities, **options), weights)
    table, items = _numbers(probabilities, "probabilities"), None
    classes, voters = names_of(probabilities)
    if classes is not None and classes.nlevels == 2:
        by_class = probabilities.unstack()
        items = classes.unique(0)
        classes = by_class.columns.unique(1)
        by_voter = _numbers(by_class.loc[items], "probabilities")
        table = by_voter.reshape(len(items), -1, len(classes)).swapaxes(1, 2)
    if table.ndim not in (2, 3) or not table.size:
        raise ValueError(
            f"probabilities has shape {table.shape}. Give items x classes x voters, "
            "or classes x voters for one item."
        )
    single = table.ndim == 2
    table = table[None] if single else table
    check_distributions(table, 1e-4, range(len(table)), range(table.shape[2]))

    size = table.shape[1]
    default = range(size) if classes is None else classes
    codes, names = encode(list(default) if labels is None else label_list(labels), "labels")
    if len(names) != size or codes.shape != (size,):
        raise ValueError(f"labels must name each of the {size} classes once, not {names.tolist()}.")
    means = _mean(table, weights, voters).T[np.argsort(codes)]
    leaders = leading(means, ~np.isnan(means[0])).T
    return Decision(leaders, names, items, single=single, probabilities=means.T)


def _has_a_row_per_item(table: Any) -> bool:
    """Where each row is a class instead, each column sums to 1, or the index has two levels."""
    if not is_pandas(table) or not has_names(table):
        return has_names(table)
    sums = table.sum(numeric_only=True)
    return table.index.nlevels == 1 and not (
        len(sums) == table.shape[1] and (abs(sums - 1) < 0.5).any()
    )


def _soft_vote_of(votes: Votes, weights: Any) -> Decision:
    if votes.probabilities is None:
        raise ValueError("probabilities holds labels, not probabilities. Call majority_vote.")
    means = _mean_by_item(votes.probabilities.T, votes, weights)
    leaders = leading(means, ~np.isnan(means[0])).T
    return Decision(
        leaders,
        votes.labels,
        votes.items,
        probabilities=means.T,
        spelling=votes.spelling,
        rows=votes.rows,
    )


def average_vote(predictions: Any, weights: Any = None, **options: Any) -> Any:
    """The mean of the voters' numbers for each item.

    Parameters
    ----------
    predictions : array_like, DataFrame, Votes or path
        Items x voters numbers; ``None`` and NaN abstain. A flat list is one item. The voters
        in a DataFrame or a file are found as in :func:`read_votes`, which takes the `options`.
    weights : array_like, Series or dict, optional
        One finite weight per voter, none negative. On each item they are rescaled to sum to 1
        over those who voted.

    Returns
    -------
    float, numpy.ndarray or Series
        NaN where nobody voted.

    Examples
    --------
    >>> average_vote([[1, 2, 6], [4, None, 5]])
    array([3. , 4.5])
    """
    if options and not has_names(predictions):
        predictions = read_votes(predictions, **{"exact": True, **options})
    if isinstance(predictions, Votes):
        values = _numbers(predictions.labels, "predictions")[predictions.label]
        return pd.Series(
            _mean_by_item([values], predictions, weights)[0], predictions.items, name="average"
        )
    if has_names(predictions):
        return _average_of_table(predictions, weights, Options(**options))
    table = _numbers(predictions, "predictions")
    if not table.ndim or not table.size:
        raise ValueError(f"predictions has shape {table.shape}. Give items x voters numbers.")
    items, voters = names_of(predictions)
    means = _mean(np.atleast_2d(table), weights, voters)
    if table.ndim == 1:
        return float(means[0])
    if items is None:
        return means
    return pd.Series(means, index=items, name="average")


def _average_of_table(source: Any, weights: Any, options: Options) -> "pd.Series":
    found = find_cells(source, options, [], numbers=True)
    table = cells_as_numbers(found.cells, options)
    if found.item is None:
        return pd.Series(_mean(table, weights, found.voters), found.items, name="average")
    cast = ~np.isnan(table[:, 0])
    codes, values = pd.factorize(table[cast, 0])
    votes = Votes(found.items, found.voters, values, found.item[cast], found.voter[cast], codes)
    return average_vote(once_each(votes, bool(options.columns)), weights)


def _mean_by_item(rows: Any, votes: Votes, weights: Any) -> np.ndarray:
    """For each row, which has a number for every vote, the weighted mean on each item."""
    weight = _shares(weights, len(votes.voters), votes.voters)[votes.voter]
    totals = [np.bincount(votes.item, weight * row, len(votes.items)) for row in rows]
    with np.errstate(invalid="ignore"):
        return totals / np.bincount(votes.item, weight, len(votes.items))


def _mean(table: np.ndarray, weights: Any, voters: Any) -> np.ndarray:
    """The weighted mean along the last axis, over the values that are not NaN."""
    n = table.shape[-1]
    weights = _shares(weights, n, voters)
    rows = table.reshape(-1, n)
    with np.errstate(invalid="ignore"):
        means = rows @ (weights / weights.sum())
        gaps = np.flatnonzero(np.isnan(means))
        voted = ~np.isnan(rows[gaps]) & (weights > 0)
        means[gaps] = np.where(voted, rows[gaps], 0) @ weights / (voted @ weights)
    return means.reshape(table.shape[:-1])


def _numbers(values: Any, name: str) -> np.ndarray:
    try:
        if is_pandas(values):
            plain = all(kind.kind in "biuf" for kind in np.atleast_1d(values.dtypes))
            return (values if plain else values.astype("Float64")).to_numpy(float, na_value=np.nan)
        if isinstance(values, np.ma.MaskedArray):
            return np.ma.filled(values.astype(float), np.nan)
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold only numbers, in rows of equal length ({error})."
        ) from None


def _shares(weights: Any, n: int, voters: Any) -> np.ndarray:
    weights = np.ones(n) if weights is None else weights_of(weights, n, voters)
    if weights.min() < 0 or np.isinf(weights).any():
        raise ValueError(
            f"weights for a mean must be finite and not negative, but run from {weights.min():g} "
            f"to {weights.max():g}. Clip them, or use majority_vote for log-odds weights."
        )
    return weights
