"""Stacking: weights that are fitted together, so that copies do not count twice."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from voting._numerics.lazy import optimize
from voting._numerics.threads import one_thread
from voting.votes.ballots import Ballots, Features

# The penalty is a normal prior on the parameters. These are its standard deviations, in log-odds.
_SD_BETWEEN_VOTERS = 0.6
_SD_WITHIN_A_VOTER = 0.15
_SD_BETWEEN_LABELS = 0.3
_SD_BROAD = 2.0  # For the jury's mean weight, and for the biases.
_DISTANCE_PENALTY_VOTERS = 10  # In a crowd, so many voters add 1 to the penalty on distances.
_MOST_CLASSES = 20  # Past this, there is too little to learn about each, and it takes too long.

# The search ends with a step that gains less than this share of the loss. Its last steps change
# few verdicts, so they are skipped where they are slow.
_TOLERANCE = 1e-6
_MANY_VOTES = 50_000
_MANY_CELLS = 50_000  # Of labels x items.
_LOOSENING = 100  # Of the tolerance, on many votes.
_MOST_ITERATIONS = 200
_PARAMETER_BOUND = 30

# Rough figures for the curvature of the loss, which serve only to scale the search.
_VOTES_PER_UNIT_CURVATURE = 10
_PENALTY_CURVATURE = 10


@dataclass(frozen=True, eq=False)
class Stack:
    """Voter v's vote for label s counts against label t by ``weights[v, s] * distances[s, t]``.

    Neither factor is negative, so no ballot can count against the answer that it gave. The
    distances let a vote for four stars count less against five than against one. Where they are
    ``None``, all are 1.
    """

    weights: np.ndarray
    distances: np.ndarray | None
    bias: np.ndarray
    features: Features

    def scores(self, totals: np.ndarray) -> np.ndarray:
        """Labels x items log-probabilities, up to a constant, from the weight behind each label."""
        if self.distances is None:
            return self.bias[:, None] + totals
        return self.bias[:, None] - self.distances.T @ totals

    @property
    def evidence(self) -> np.ndarray:
        """Voters x said x classes: what each vote adds to the score of each class."""
        distances = 1 - np.eye(len(self.bias)) if self.distances is None else self.distances
        return -self.weights[:, :, None] * distances


def fit_stack(
    ballots: Ballots, key: np.ndarray, sample_weight: np.ndarray, features: Features = "votes"
) -> Stack:
    """Fit a logistic regression of the key on the ballots, with a sample weight for each item.

    A penalty draws each voter's weights towards their mean, and that towards the jury's. Unless
    the labels are a few classes, each voter has just one weight, with no distances and no bias.
    """
    if not sample_weight.all():
        counted = np.flatnonzero(sample_weight)
        ballots = ballots.on(counted)
        key = key[counted]
        sample_weight = sample_weight[counted]
    objective = _Objective(ballots, key, sample_weight, features)

    # The search is quickest in units where each number is about as well known as every other.
    scale = np.sqrt(objective.rough_curvature())

    def scaled_loss_and_gradient(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = objective.loss_and_gradient(scaled / scale)
        return loss, gradient / scale

    tolerance = _TOLERANCE
    if len(ballots.votes.item) > _MANY_VOTES or objective.targets.size > _MANY_CELLS:
        tolerance *= _LOOSENING
    bounds = optimize.Bounds(objective.lower_bounds() * scale, _PARAMETER_BOUND * scale)
    with one_thread():
        result = optimize.minimize(
            scaled_loss_and_gradient,
            objective.initial_parameters() * scale,
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            options={"maxiter": _MOST_ITERATIONS, "ftol": tolerance},
        )
    return objective.to_stack(result.x / scale)


class _Objective:
    """A stack's penalised log loss, as a function of one flat vector of parameters.

    The vector holds the weights, then the biases, then the logarithms of the distances.
    """

    def __init__(
        self, ballots: Ballots, key: np.ndarray, sample_weight: np.ndarray, features: Features
    ) -> None:
        self.ballots = ballots
        self.sample_weight = sample_weight
        self.features = features
        one_hot_key = key == np.arange(ballots.n_labels)[:, None]
        self.targets = one_hot_key * sample_weight

        by_class = ballots.has_classes and ballots.n_labels <= _MOST_CLASSES
        self.n_classes = ballots.n_labels if by_class else 0
        self.n_weights = ballots.n_voters * max(self.n_classes, 1)
        # With two classes there is only one distance, which the weights can absorb.
        self.off_diagonal = 1 - np.eye(self.n_classes if self.n_classes > 2 else 0)
        self.n_parameters = self.n_weights + self.n_classes + self.off_diagonal.size
        # Uneven distances let every voter's weights shrink a little, so a large crowd needs a
        # stronger penalty on them.
        self.distance_penalty = max(
            1 / _SD_BETWEEN_LABELS**2, ballots.n_voters / _DISTANCE_PENALTY_VOTERS
        )

    def initial_parameters(self) -> np.ndarray:
        """A plain majority: equal weights, no bias and even distances."""
        votes_per_item = self.ballots.counts.sum(axis=0).mean()
        parameters = np.zeros(self.n_parameters)
        parameters[: self.n_weights] = np.log2(self.ballots.n_labels) / np.sqrt(votes_per_item + 1)
        return parameters

    def lower_bounds(self) -> np.ndarray:
        """No weight may be negative."""
        bounds = np.full(self.n_parameters, -_PARAMETER_BOUND, dtype=float)
        bounds[: self.n_weights] = 0
        return bounds

    def rough_curvature(self) -> np.ndarray:
        """About how sharply the loss bends along each parameter: more with more votes behind it."""
        ballots = self.ballots
        for_each_label = np.broadcast_to(self.sample_weight, ballots.shape)
        behind_weights = ballots.by_voter(for_each_label, self.features).clip(0)
        if not self.n_classes:
            behind_weights = behind_weights.sum(axis=1)
        items_per_label = self.sample_weight.sum() / ballots.n_labels
        votes = np.full(self.n_parameters, items_per_label)
        votes[: self.n_weights] = behind_weights.ravel()
        return votes / _VOTES_PER_UNIT_CURVATURE + _PENALTY_CURVATURE

    def to_stack(self, parameters: np.ndarray) -> Stack:
        weights, bias, log_distances = self._split(parameters)
        distances = None
        if log_distances.size:
            distances = np.exp(self._centre_rows(log_distances)) * self.off_diagonal
        return Stack(weights, distances, bias, self.features)

    def loss_and_gradient(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = self._log_loss_and_gradient(self.to_stack(parameters))
        penalty, penalty_gradient = self._penalty_and_gradient(parameters)
        return loss + penalty, gradient + penalty_gradient

    def _log_loss_and_gradient(self, stack: Stack) -> tuple[float, np.ndarray]:
        ballots = self.ballots
        totals = ballots.totals(stack.weights, self.features)
        scores = stack.scores(totals) if self.n_classes else totals
        scores -= scores.max(axis=0)  # So that the exponential cannot overflow.
        odds = np.exp(scores)
        normaliser = odds.sum(axis=0)
        loss = self.sample_weight @ np.log(normaliser) - np.vdot(self.targets, scores)

        # The gradient with respect to the scores. The chain rule gives the rest.
        residuals = odds * (self.sample_weight / normaliser) - self.targets
        if not self.n_classes:
            return loss, ballots.by_voter(residuals, self.features).sum(axis=1)
        by_bias = residuals.sum(axis=1)
        if stack.distances is None:
            by_weight = ballots.by_voter(residuals, self.features)
            return loss, np.concatenate([by_weight.ravel(), by_bias])
        by_weight = ballots.by_voter(-stack.distances @ residuals, self.features)
        by_distance = self._centre_rows(-stack.distances * (totals @ residuals.T))
        return loss, np.concatenate([by_weight.ravel(), by_bias, by_distance.ravel()])

    def _penalty_and_gradient(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, bias, log_distances = self._split(parameters)
        by_weight = _weight_penalty_gradient(weights)
        by_bias = bias / _SD_BROAD**2
        by_distance = log_distances * self.distance_penalty
        gradient = np.concatenate([by_weight.ravel(), by_bias, by_distance.ravel()])
        # The penalty is a quadratic form x'Ax / 2, whose gradient is Ax.
        return gradient @ parameters / 2, gradient

    def _split(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        ends = [self.n_weights, self.n_weights + self.n_classes]
        weights, bias, log_distances = np.split(parameters, ends)
        weights = weights.reshape(self.ballots.n_voters, -1)
        log_distances = log_distances.reshape(self.off_diagonal.shape)
        return weights, bias, log_distances

    def _centre_rows(self, table: np.ndarray) -> np.ndarray:
        # If a label's distances could all grow, its weights would shrink and escape their penalty.
        row_sums = (self.off_diagonal * table).sum(axis=1, keepdims=True)
        row_means = row_sums / (self.ballots.n_labels - 1)
        return self.off_diagonal * (table - row_means)


def _weight_penalty_gradient(weights: np.ndarray) -> np.ndarray:
    """The gradient of the penalty on voters x labels weights.

    Each weight is split as in a two-way analysis of variance, and each part has its own prior.
    """
    n_voters, n_labels = weights.shape
    mean = weights.mean()
    voter_effect = weights.mean(axis=1, keepdims=True) - mean
    label_effect = weights.mean(axis=0) - mean
    interaction = weights - mean - voter_effect - label_effect
    return (
        mean / (n_voters * n_labels * _SD_BROAD**2)
        + voter_effect / (n_labels * _SD_BETWEEN_VOTERS**2)
        + label_effect / (n_voters * _SD_BETWEEN_LABELS**2)
        + interaction / _SD_WITHIN_A_VOTER**2
    )
