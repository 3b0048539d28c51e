"""Confidence: how often a rule is right, given its margin, the weight that voted and its label.

It is a logistic regression on held-out items. Each is also decided again from a random few of its
votes, so that the answer holds for any number of votes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from voting._numerics.lazy import optimize, special
from voting._numerics.threads import one_thread
from voting.combining.rule import Rule
from voting.combining.scoring import SUM_DECIMALS, leaders_of, margin_of
from voting.votes.ballots import Ballots

# Together the thinned copies count as much as the items do with all their votes.
_FEWEST_COPIES = 2
_MOST_COPIES = 8
_VOTES_IN_ALL_COPIES = 300_000
_ITEMS_IN_ALL_COPIES = 8_000
_PRIOR_SD_OF_A_CLASS = 1.0

# For each row of `_features`: the mean and spread of its prior, and whether it may be negative.
# With no items to go by, the odds are 1 + margin. A wider margin is never less sure, ties apart.
_PRIORS = [
    (0, 1.5, True),
    (1, 1.0, False),
    (0, 2.0, False),
    (0, 1.0, False),
    (0, 0.7, True),
    (0, 1.5, True),
    (0, 2.0, True),
]
N_FEATURES = len(_PRIORS)


@dataclass(frozen=True, eq=False)
class Calibration:
    """The regression for one rule.

    Margins and weights are measured in `unit`, the weight of a typical vote. More weight than
    `most_weight` was never seen, so it counts as that much. No confidence passes the `ceiling`.
    """

    unit: float
    most_weight: float
    coefficients: np.ndarray
    by_class: np.ndarray
    ceiling: float

    def __call__(
        self, margin: np.ndarray, weight: np.ndarray, winner: np.ndarray | None
    ) -> np.ndarray:
        """Each item's confidence. `winner` is None where the labels are new."""
        scale = self.unit * np.maximum(weight / self.most_weight, 1)
        log_odds = self.coefficients @ _features(margin / scale, weight / scale)
        if winner is not None:
            log_odds += self.by_class[winner]
        return np.minimum(special.expit(log_odds), self.ceiling)


class Exam(NamedTuple):
    """Items, a rule that was learnt without their answers, and labels x items chances of those."""

    ballots: Ballots
    rule: Rule
    truth: np.ndarray


class _Records(NamedTuple):
    margin: np.ndarray
    weight: np.ndarray
    winner: np.ndarray
    hit: np.ndarray
    importance: np.ndarray


def calibrate(rule: Rule, exams: list[Exam], seed: int) -> list[Calibration]:
    """A calibration for the rule, and one for each backup behind it."""
    rng = np.random.default_rng(seed)
    records: list[list[_Records]] = [[] for _ in rule.chain]
    votes_cast = np.zeros(len(rule.weights))
    n_votes = sum(len(exam.ballots.votes.item) for exam in exams)
    n_items = sum(exam.ballots.n_items for exam in exams)
    affordable = min(_VOTES_IN_ALL_COPIES // max(n_votes, 1), _ITEMS_IN_ALL_COPIES // n_items)
    n_copies = int(np.clip(affordable, _FEWEST_COPIES, _MOST_COPIES))
    for exam in exams:
        votes_cast += np.bincount(exam.ballots.votes.voter, minlength=len(votes_cast))
        for ballots, importance in _with_thinned_copies(exam.ballots, n_copies, rng):
            for kept, each in zip(records, exam.rule.chain, strict=True):
                kept.append(_record(each, ballots, exam.truth, importance))

    ballots = exams[0].ballots
    n_classes = ballots.n_labels if ballots.has_classes else 0
    return [
        _fit(_joined(kept), _typical_weight(each.weights, votes_cast), n_classes)
        for kept, each in zip(records, rule.chain, strict=True)
    ]


def _with_thinned_copies(
    ballots: Ballots, n_copies: int, rng: np.random.Generator
) -> Iterator[tuple[Ballots, float]]:
    """The ballots, and copies in which each item keeps from one vote to all, evenly in logs."""
    yield ballots, 1.0
    votes = ballots.votes
    n_votes = np.bincount(votes.item, minlength=ballots.n_items)
    first_vote = n_votes.cumsum() - n_votes
    for _ in range(n_copies):
        n_kept = np.floor((n_votes + 1.0) ** rng.random(ballots.n_items))
        order = np.argsort(votes.item + rng.random(len(votes.item)))
        item = votes.item[order]
        is_kept = np.arange(len(order)) - first_vote[item] < n_kept[item]
        yield ballots.like(votes.take(order[is_kept])), 1 / n_copies


def _record(rule: Rule, ballots: Ballots, truth: np.ndarray, importance: float) -> _Records:
    """How the rule did on the items that it would not have left to its backup."""
    scores, weight = rule.scores_and_weight(ballots)
    leaders = leaders_of(scores, ballots.voted)
    winner = leaders.argmax(axis=0)
    if ballots.has_classes:
        hit = truth[winner, np.arange(len(winner))]
    else:  # The answers are numbered by how common they are, so the lowest is no fair draw.
        hit = (truth * leaders).sum(axis=0) / np.maximum(leaders.sum(axis=0), 1)
    columns = margin_of(scores), weight, winner, hit, np.full(len(hit), importance)
    is_its_own = ballots.voted & (weight >= rule.least_weight)
    return _Records(*(column[is_its_own] for column in columns))


def _joined(records: Iterable[_Records]) -> _Records:
    return _Records(*map(np.concatenate, zip(*records, strict=True)))


def _typical_weight(weights: np.ndarray, votes_cast: np.ndarray) -> float:
    """The mean weight of a vote, if each counts by its weight. Voters with none play no part."""
    total = votes_cast @ weights
    return round(float(votes_cast @ weights**2 / total), SUM_DECIMALS) if total > 0 else 1.0


def _features(margin: np.ndarray, weight: np.ndarray) -> np.ndarray:
    size = weight + 1
    return np.array(
        [
            np.ones_like(size),
            np.log1p(margin),
            margin / size,  # Where votes are copies of one another, only the share matters,
            margin / np.sqrt(size),  # and the less alike they are, the more the count does.
            np.log(size),
            margin == 0,  # A tie goes to the lowest label, which may be no mere coin toss.
            np.clip(2 - weight, 0, 1),  # A lone vote, which no other has borne out.
        ]
    )


def _fit(records: _Records, unit: float, n_classes: int) -> Calibration:
    features = _features(records.margin / unit, records.weight / unit)
    priors = _PRIORS + [(0, _PRIOR_SD_OF_A_CLASS, True)] * n_classes
    prior_mean, prior_sd, may_be_negative = np.array(priors).T

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = parameters[:N_FEATURES] @ features
        if n_classes:
            log_odds += parameters[N_FEATURES:][records.winner]
        loss = records.importance @ (np.logaddexp(0, log_odds) - records.hit * log_odds)
        residual = records.importance * (special.expit(log_odds) - records.hit)
        by_class = np.bincount(records.winner, residual, n_classes)[:n_classes]
        z = (parameters - prior_mean) / prior_sd
        return loss + z @ z / 2, np.append(features @ residual, by_class) + z / prior_sd

    bounds = optimize.Bounds(np.where(may_be_negative, -np.inf, 0), np.inf)
    with one_thread():
        result = optimize.minimize(
            loss_and_gradient, prior_mean, jac=True, method="L-BFGS-B", bounds=bounds
        )
    parameters = result.x.round(SUM_DECIMALS)

    n_items = records.importance.sum() / 2
    return Calibration(
        unit=unit,
        most_weight=round(float(records.weight.max(initial=unit)), SUM_DECIMALS),
        coefficients=parameters[:N_FEATURES],
        by_class=parameters[N_FEATURES:],
        ceiling=round(float((n_items + 1) / (n_items + 2)), SUM_DECIMALS),  # Laplace's rule.
    )
