"""Stacking: weights that are fitted together, so that copies do not count twice."""

from dataclasses import dataclass

import numpy as np

from voting._numerics.lazy import optimize, threadpoolctl
from voting.votes.ballots import Ballots

# What we expect before seeing any item, as standard deviations in log-odds.
_BETWEEN_VOTERS, _WITHIN_A_VOTER, _BETWEEN_LABELS, _BROAD = 0.6, 0.15, 0.3, 2.0
# The search ends with a step that gains less than this share of the loss. Its last steps change
# few verdicts, so they are skipped where they are slow.
_TOLERANCE, _MANY_VOTES = 1e-6, 50_000


@dataclass(frozen=True, eq=False)
class Stack:
    """A vote for label s counts against each other label t by ``weights[v, s] * gaps[s, t]``.

    Neither factor is negative, so no ballot can count against the answer that it gave. The gaps
    let a vote for four stars count less against five than against one.
    """

    weights: np.ndarray
    gaps: np.ndarray
    bias: np.ndarray
    kind: str

    def __call__(self, ballots: Ballots) -> np.ndarray:
        """Labels x items: each label's log-probability, up to a constant for each item."""
        return self.bias[:, None] - self.gaps.T @ ballots.totals(self.weights, self.kind)


def fit_stack(ballots: Ballots, key: np.ndarray, worth: np.ndarray, kind: str = "votes") -> Stack:
    """Fit a logistic regression of the key on the ballots, with each item counted by its worth.

    A penalty draws each voter's weights towards their mean, and that towards the jury's. Unless
    the labels are classes, there is just one weight for each voter, with no gaps and no bias.
    """
    if not worth.all():
        ballots, key, worth = ballots.on(np.flatnonzero(worth)), key[worth > 0], worth[worth > 0]
    size, n = ballots.shape[0], len(ballots.votes.voters)
    each, classes = (size, size) if ballots.classes else (1, 0)
    answers = (key == np.arange(size)[:, None]) * worth
    cuts = [n * each, n * each + classes]
    apart = 1 - np.eye(classes)
    # Uneven gaps let every voter's weights shrink a little, so a large crowd must hold them harder.
    firmness = max(1 / _BETWEEN_LABELS**2, n / 10)

    def centred(table: np.ndarray) -> np.ndarray:
        # If a label's gaps could all grow, its weights would shrink and escape their penalty.
        return apart * (table - (apart * table).sum(axis=1, keepdims=True) / (size - 1))

    def unpack(x: np.ndarray) -> tuple[Stack, np.ndarray]:
        weights, bias, log_gaps = np.split(x, cuts)
        gaps = np.exp(centred(log_gaps.reshape(classes, classes))) * apart
        return Stack(weights.reshape(n, each), gaps, bias, kind), log_gaps

    def loss_and_slope(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        stack, log_gaps = unpack(x := scaled / scale)
        totals = ballots.totals(stack.weights, kind)
        scores = stack.bias[:, None] - stack.gaps.T @ totals if classes else totals
        scores -= scores.max(axis=0)
        odds = np.exp(scores)
        sums = odds.sum(axis=0)
        loss = worth @ np.log(sums) - np.vdot(answers, scores)
        excess = odds * (worth / sums) - answers
        if classes:
            by_weight = ballots.by_voter(-stack.gaps @ excess, kind)
            by_gap = centred(-stack.gaps * (totals @ excess.T))
            slope = np.concatenate([by_weight.ravel(), excess.sum(axis=1), by_gap.ravel()])
        else:
            slope = ballots.by_voter(excess, kind).sum(axis=1)
        pulls = _pull(stack.weights).ravel(), stack.bias / _BROAD**2, log_gaps * firmness
        pull = np.concatenate(pulls)
        return loss + pull @ x / 2, (slope + pull) / scale

    # The search is quickest in units where each number is about as well known as every other.
    seen = ballots.by_voter(np.broadcast_to(worth, ballots.shape), kind)
    seen = seen.ravel() if classes else seen.sum(axis=1)
    shared = np.full(classes + classes**2, worth.sum() / size)
    scale = np.sqrt(np.append(seen, shared) / 10 + 10)
    start = np.append(np.full(cuts[0], 1 / np.sqrt(ballots.counts.sum(0).mean() + 1)), 0 * shared)
    lowest = np.append(np.zeros(cuts[0]), -30 + 0 * shared)
    tolerance = _TOLERANCE * (100 if len(ballots.votes.item) > _MANY_VOTES else 1)
    bounds = optimize.Bounds(lowest * scale, 30 * scale)
    # SciPy has only now started threads of its own, and these products are too small for them.
    with threadpoolctl.threadpool_limits(1):
        found = optimize.minimize(
            loss_and_slope,
            start * scale,
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            options={"maxiter": 200, "ftol": tolerance},
        )
    return unpack(found.x / scale)[0]


def _pull(weights: np.ndarray) -> np.ndarray:
    """The slope of the penalty on voters x labels weights."""
    (n, size), jury = weights.shape, weights.mean()
    voter, label = weights.mean(axis=1, keepdims=True) - jury, weights.mean(axis=0) - jury
    return (
        jury / (n * size * _BROAD**2)
        + voter / (size * _BETWEEN_VOTERS**2)
        + label / (n * _BETWEEN_LABELS**2)
        + (weights - jury - voter - label) / _WITHIN_A_VOTER**2
    )
