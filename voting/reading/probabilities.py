"""Voters who give a probability for each class, where others give a label."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.reading.names import listed, use
from voting.reading.numbers import as_numbers
from voting.reading.words import meaning
from voting.votes.labels import encode
from voting.votes.table import Votes

_NO_AND_YES = [(0, 1), (-1, 1), ("no", "yes"), ("negative", "positive")]


def check_distributions(table: np.ndarray, slack: float, items: Any, voters: Any) -> None:
    """Each voter's probabilities for an item must sum to 1 within the slack, or all be NaN."""
    valid = abs(np.einsum("icv->iv", table) - 1) <= slack
    if valid.all() and table.min(initial=0) >= 0:
        return
    valid = (valid & (table >= 0).all(axis=1)) | np.isnan(table).all(axis=1)
    for item, voter in np.argwhere(~valid)[:1]:
        raise ValueError(
            f"The probabilities must not be negative and must sum to 1 over the classes, but voter "
            f"'{voters[voter]}' gives item '{items[item]}' {table[item, :, voter]}. An array is "
            "items x classes x voters; stack one table per voter with np.stack(..., axis=-1)."
        )


def from_array(table: np.ndarray, items: Any, classes: Any, voters: Any) -> Votes:
    """Take items x classes x voters probabilities. A voter whose are all NaN abstains."""
    # Rounding each to two places may leave a sum some way from 1.
    check_distributions(table, 0.01 + 0.005 * table.shape[1], items, voters)
    item, voter = np.nonzero(~np.isnan(table).all(axis=1))
    chances = table[item, :, voter]
    order, labels = encode(list(classes))
    chances = chances[:, np.argsort(order)] / chances.sum(axis=1, keepdims=True)
    place = np.array([item, voter, chances.argmax(axis=1)], dtype=np.int32)
    return Votes(items, voters, labels, place[0], place[1], place[2], probabilities=chances)


def if_probabilities(votes: Votes, key: "pd.Series") -> Votes:
    """Read numbers between 0 and 1 as probabilities, unless the key has them as labels."""
    values = list(map(meaning, votes.labels[:100]))
    if (
        len(values) < 2
        or not all(isinstance(x, Decimal) and 0 <= x <= 1 for x in values)
        or {*values} <= {0, 1}
    ):
        return votes
    answers = list(key.dropna().unique())
    p, keyed = as_numbers(pd.Series(votes.labels)).to_numpy(), set(map(meaning, answers))
    between = set(map(meaning, votes.labels[(p > 0) & (p < 1)][:100]))
    if not (p.min(initial=0) >= 0 and p.max(initial=0) <= 1) or between & keyed:
        return votes
    if len(between) <= (1 if keyed else 3):
        return votes
    p = np.append(p, np.nan)[votes.label]

    # Columns may be named for a voter and a class, as in knn_cat, knn_dog, svm_cat and svm_dog.
    parts = [re.fullmatch(r"(.+)[\W_]([^\W_]+)", str(name)) for name in votes.voters]
    pairs = [part.groups() for part in parts if part]
    voters, classes = (list(dict.fromkeys(pair[k] for pair in pairs)) for k in (0, 1))
    if (
        p.ndim == 2
        and len(classes) > 1
        and len(voters) * len(classes) == len(set(pairs)) == len(parts)
    ):
        table = p[:, [[pairs.index((voter, name)) for voter in voters] for name in classes]]
        if np.nanmedian(abs(table.sum(axis=1) - 1)) < 0.02:
            found = from_array(table, votes.items, classes, pd.Index(voters, name="voter"))
            return replace(found, spelling=votes.spelling, rows=votes.rows).noting(
                *votes.notes, f"The votes are probabilities of {listed(classes)}."
            )

    if p.ndim == 2 and len(p) > 2 and np.nanstd(p.sum(axis=1)) < 0.02 < np.nanstd(p[:, 0]):
        raise ValueError(
            f"The columns {listed(votes.voters)} have one sum in every row, like the probabilities "
            "of several classes. Name each for its voter and then its class, as in 'knn_cat'."
        )
    choices: list = list(_NO_AND_YES)
    if len(classes) == 1 and len(keyed) == 2 and len(pairs) == len(parts):
        choices += [
            (x, classes[0]) for x in answers if keyed - {meaning(x)} == {meaning(classes[0])}
        ]
    two = next((two for two in choices if keyed <= set(map(meaning, two))), None)
    if two is None:
        raise ValueError(
            f"The votes look like probabilities, but of which of {listed(answers, 4)}? End each "
            f"column's name with its class, as in 'knn_{answers[0]}', or write the key as 0 and 1. "
            f"If they are labels, pass {use('exact')}."
        )
    chances = np.stack([1 - p, p], axis=-1)
    votes = replace(votes, labels=np.array(two, dtype=type(two[0]) if two[1] == 1 else object))
    votes = replace(
        votes, label=np.where(np.isnan(p), -1, p > 0.5).astype(np.int8), probabilities=chances
    )
    return votes.noting(f"The votes are probabilities of '{two[1]}'.")
