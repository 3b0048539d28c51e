"""Votes laid out so that any weighted count of them is one sparse product."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from voting._numerics.lazy import sparse
from voting.votes.labels import MISSING
from voting.votes.table import Votes

MOST_CELLS = 20_000_000  # Past this, tables of items x labels would not fit in 2 GB.
_FLOOR = 0.01  # A voter who says that a label is impossible is taken to mean about this.


class Ballots:
    """A table of votes, for rules that give each label of each item a score.

    Unless the labels are `classes` that all items share, each item's answers are renumbered from
    0, so that thousands of different answers need only a narrow table.
    """

    def __init__(self, votes: Votes, classes: bool) -> None:
        self.classes, self.labels, self._answers = classes, votes.labels, None
        if not classes and votes.probabilities is None:
            votes, self._answers = _renumbered(votes)
        self.votes = votes
        self.shape = len(votes.labels), len(votes.items)

    def on(self, items: np.ndarray) -> "Ballots":
        """The ballots on just these items, with their answers numbered as they are here."""
        some = Ballots(self.votes.on(items), classes=True)
        some.classes = self.classes
        return some

    def totals(self, weights: np.ndarray, kind: str = "votes") -> np.ndarray:
        """Labels x items: the weight behind each. A voter may have a weight for each label."""
        voters, size = len(self.votes.voters), self.shape[0]
        weights = np.broadcast_to(weights.reshape(voters, -1), (voters, size))
        return (getattr(self, f"_{kind}") @ weights.ravel()).reshape(self.shape)

    def by_voter(self, values: np.ndarray, kind: str = "votes") -> np.ndarray:
        """Voters x labels: the sum of labels x items values over each voter's ballots."""
        return (getattr(self, f"_{kind}").T @ values.ravel()).reshape(-1, self.shape[0])

    def among_labels(self, leaders: np.ndarray) -> Any:
        """A labels x items table of leaders as `Decision` takes it, under the true labels."""
        if self._answers is None:
            return leaders.T
        place, item = np.nonzero(leaders)
        cells = np.ones(len(item), bool), (item, self._answers[place, item])
        return sparse.csr_array(cells, shape=(self.shape[1], len(self.labels)))

    @cached_property
    def counts(self) -> np.ndarray:
        """Labels x items: the plain count."""
        return self.totals(np.ones(len(self.votes.voters)))

    @cached_property
    def voted(self) -> np.ndarray:
        """Which items have a vote."""
        return self.counts.sum(axis=0) > 0

    @cached_property
    def _votes(self) -> Any:
        return self._matrix(self.votes.label[:, None], np.ones(len(self.votes.label)))

    @cached_property
    def _probabilities(self) -> Any:
        return self._matrix(np.arange(self.shape[0]), self.votes.probabilities)

    @cached_property
    def _logs(self) -> Any:
        """Logarithms of the probabilities, scaled to run from 0 to 1 as a vote does."""
        assert self.votes.probabilities is not None
        logs = np.log1p(self.votes.probabilities / _FLOOR) / np.log1p(1 / _FLOOR)
        return self._matrix(np.arange(self.shape[0]), logs)

    def _matrix(self, label: np.ndarray, values: Any) -> Any:
        """A row for each (label, item), and a column for each (voter, label)."""
        votes, (size, items), label = self.votes, self.shape, label.astype(np.int32)
        row, column = label * items + votes.item[:, None], votes.voter[:, None] * size + label
        shape = size * items, len(votes.voters) * size
        return sparse.coo_array((values.ravel(), (row.ravel(), column.ravel())), shape=shape)


def _renumbered(votes: Votes) -> tuple[Votes, np.ndarray]:
    """Number each item's answers, commonest first, with a last number for all that nobody gave.

    Also returns the label that each number stands for on each item.
    """
    items, size = len(votes.items), np.int64(len(votes.labels))
    pairs, pair, count = np.unique(
        votes.item * size + votes.label, return_inverse=True, return_counts=True
    )
    item, label = np.divmod(pairs, size)
    place = np.empty(len(pairs), np.int32)
    place[np.lexsort((-count, item))] = np.arange(len(pairs)) - np.searchsorted(item, item)
    # In a vast table, an item with very many answers keeps only its commonest.
    width = min(place.max(initial=0) + 1, max(2, MOST_CELLS // items))
    fits = place < width
    answers = np.full((width + 1, items), MISSING, np.int32)
    answers[place[fits], item[fits]] = label[fits]
    key, kept = votes.key, fits[pair]
    if key is not None:
        given = answers == key
        key = np.where(key == MISSING, MISSING, np.where(given.any(0), given.argmax(0), width))
    narrow = replace(
        votes,
        labels=np.arange(width + 1),
        item=votes.item[kept],
        voter=votes.voter[kept],
        label=place[pair[kept]],
        key=key,
    )
    return narrow, answers
