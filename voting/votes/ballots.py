"""Votes laid out so that any weighted count of them is one sparse product."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from voting._numerics.lazy import sparse
from voting.votes.labels import MISSING
from voting.votes.table import Votes

MOST_CELLS = 20_000_000  # Past this, tables of items x labels would not fit in 2 GB.
_PROBABILITY_FLOOR = 0.01  # A voter who calls a label impossible is taken to mean about this.

Features = Literal["votes", "probabilities", "log probabilities"]
"""What is counted of each ballot."""


class Ballots:
    """A table of votes, for rules that give each label of each item a score.

    `has_classes` says that the labels are classes that all items share. Otherwise each item's
    answers are renumbered from 0, so that thousands of different answers need only a narrow table.
    """

    def __init__(self, votes: Votes, has_classes: bool) -> None:
        self.has_classes = has_classes
        self.labels = votes.labels
        self._original_codes: np.ndarray | None = None
        if not has_classes and votes.probabilities is None:
            votes, self._original_codes = _renumber_answers(votes)
        self.votes = votes
        self.n_labels = len(votes.labels)
        self.n_items = len(votes.items)
        self.n_voters = len(votes.voters)
        self.shape = (self.n_labels, self.n_items)
        self._transposes: dict[Features, sparse.coo_array] = {}

    def on(self, items: np.ndarray) -> Ballots:
        """The ballots on just these items, with their answers numbered as they are here."""
        return self.like(self.votes.on(items))

    def like(self, votes: Votes) -> Ballots:
        """The ballots for some of `self.votes`."""
        subset = Ballots(votes, has_classes=True)  # So as not to renumber again.
        subset.has_classes = self.has_classes
        return subset

    def totals(self, weights: np.ndarray, features: Features = "votes") -> np.ndarray:
        """Labels x items: the weight behind each. A voter may have a weight for each label."""
        weights = weights.reshape(self.n_voters, -1)
        weights = np.broadcast_to(weights, (self.n_voters, self.n_labels))
        totals = self._design_matrix(features) @ weights.ravel()
        return totals.reshape(self.shape)

    def by_voter(self, values: np.ndarray, features: Features = "votes") -> np.ndarray:
        """Voters x labels: the sum of labels x items values over each voter's ballots."""
        if features not in self._transposes:  # On a small table, this costs more than the product.
            self._transposes[features] = self._design_matrix(features).T
        sums = self._transposes[features] @ values.ravel()
        return sums.reshape(-1, self.n_labels)

    def evidence(self, table: np.ndarray, features: Features = "votes") -> np.ndarray:
        """Classes x items: the sum over each item's ballots of a voters x said x classes table."""
        by_label = self._design_matrix(features)
        item = by_label.row % self.n_items
        by_item = sparse.coo_array(
            (by_label.data, (item, by_label.col)), shape=(self.n_items, by_label.shape[1])
        )
        sums = by_item @ table.reshape(-1, table.shape[-1])
        return np.ascontiguousarray(sums.reshape(self.n_items, -1).T)

    def with_original_labels(self, values: np.ndarray) -> np.ndarray | sparse.csr_array:
        """A labels x items table as items x labels, with no renumbering."""
        if self._original_codes is None:
            return values.T
        answer, item = np.nonzero((values != 0) & (self._original_codes != MISSING))
        cells = item, self._original_codes[answer, item]
        shape = self.n_items, len(self.labels)
        return sparse.csr_array((values[answer, item], cells), shape=shape)

    @cached_property
    def counts(self) -> np.ndarray:
        """Labels x items: the plain count."""
        return self.totals(np.ones(self.n_voters))

    @cached_property
    def voted(self) -> np.ndarray:
        """Which items have a vote."""
        return self.counts.sum(axis=0) > 0

    def _design_matrix(self, features: Features) -> sparse.coo_array:
        if features == "votes":
            return self._vote_matrix
        if features == "probabilities":
            return self._probability_matrix
        return self._log_probability_matrix

    @cached_property
    def _vote_matrix(self) -> sparse.coo_array:
        label = self.votes.label
        return self._sparse_matrix(label[:, None], np.ones(len(label)))

    @cached_property
    def _probability_matrix(self) -> sparse.coo_array:
        assert self.votes.probabilities is not None
        return self._sparse_matrix(np.arange(self.n_labels), self.votes.probabilities)

    @cached_property
    def _log_probability_matrix(self) -> sparse.coo_array:
        """Logarithms of the probabilities, scaled to span at most 1 and sum to 1 as a vote does."""
        assert self.votes.probabilities is not None
        largest = np.log1p(1 / _PROBABILITY_FLOOR)
        logs = np.log1p(self.votes.probabilities / _PROBABILITY_FLOOR) / largest
        logs += 1 / self.n_labels - logs.mean(axis=1, keepdims=True)
        return self._sparse_matrix(np.arange(self.n_labels), logs)

    def _sparse_matrix(self, label: np.ndarray, values: np.ndarray) -> sparse.coo_array:
        """A row for each (label, item), and a column for each (voter, label)."""
        label = label.astype(np.int32)
        row = label * self.n_items + self.votes.item[:, None]
        column = self.votes.voter[:, None] * self.n_labels + label
        shape = (self.n_labels * self.n_items, self.n_voters * self.n_labels)
        return sparse.coo_array((values.ravel(), (row.ravel(), column.ravel())), shape=shape)


def _renumber_answers(votes: Votes) -> tuple[Votes, np.ndarray]:
    """Number each item's answers, commonest first, with a last number for all that nobody gave.

    Also returns, as numbers x items, the code of the label that each number stands for.
    """
    n_items = len(votes.items)
    n_labels = np.int64(len(votes.labels))
    # An answer is a distinct pair of an item and a label.
    answers, answer_of_vote, count = np.unique(
        votes.item * n_labels + votes.label, return_inverse=True, return_counts=True
    )
    item, label = np.divmod(answers, n_labels)
    rank = _rank_within_item(item, count)

    # In a vast table, an item with very many answers keeps only its commonest.
    most_answers = max(2, MOST_CELLS // n_items)
    width = min(rank.max(initial=0) + 1, most_answers)
    fits = rank < width
    original_codes = np.full((width + 1, n_items), MISSING, np.int32)
    original_codes[rank[fits], item[fits]] = label[fits]

    kept = fits[answer_of_vote]
    renumbered = replace(
        votes,
        labels=np.arange(width + 1),
        item=votes.item[kept],
        voter=votes.voter[kept],
        label=rank[answer_of_vote[kept]],
        key=None if votes.key is None else _renumber_key(votes.key, original_codes),
    )
    return renumbered, original_codes


def _rank_within_item(item: np.ndarray, count: np.ndarray) -> np.ndarray:
    """Each answer's rank on its item, from 0 for the commonest. `item` must be sorted."""
    commonest_first = np.lexsort((-count, item))
    item_start = np.searchsorted(item, item)
    rank = np.empty(len(item), np.int32)
    rank[commonest_first] = np.arange(len(item)) - item_start
    return rank


def _renumber_key(key: np.ndarray, original_codes: np.ndarray) -> np.ndarray:
    matches = original_codes == key
    nobody_gave = len(original_codes) - 1
    renumbered = np.where(matches.any(axis=0), matches.argmax(axis=0), nobody_gave)
    return np.where(key == MISSING, MISSING, renumbered)
