"""Voters without a key."""

from collections.abc import Callable

import numpy as np

import voting
from voting_course.exercises.kinds import Code, Exercise, Share, require, returned, stub


def _simulate_votes(shares: list[float], rng: np.random.Generator) -> np.ndarray:
    """Items by voters. `shares` says how common each class is."""
    classes = len(shares)
    shape = (1000, 5)
    key = rng.choice(classes, size=(1000, 1), p=shares)
    # Each voter mistakes a class for the next, which one accuracy for each cannot describe.
    is_right = rng.random(shape) < [0.9, 0.8, 0.8, 0.7, 0.7]
    votes = np.where(is_right, key, key + 1) % classes
    is_guess = rng.random(shape) < 0.2
    return np.where(is_guess, rng.integers(classes, size=shape), votes)


def _check_many_classes(many_classes: Callable) -> None:
    rng = np.random.default_rng(0)
    for shares in ([0.6, 0.3, 0.1], [0.25] * 4):
        classes = len(shares)
        votes = _simulate_votes(shares, rng)
        given = np.asarray(returned(many_classes(votes.copy(), classes)))
        require(given.shape == (1000, classes), "It needs a row an item, and a column a class.")
        require(np.allclose(given.sum(axis=1), 1), "Its rows do not each add up to 1.")
        wanted = voting.dawid_skene(votes, tolerance=1e-8).posteriors
        gap = np.abs(given - wanted).mean().mean()
        require(
            gap < 0.005,
            f"With {classes} classes it is {gap:.3f} from the package, on average. Does it have a "
            "prior, a matrix for each voter, and enough rounds?",
        )


EXERCISES = {
    "ex-solve-triplet": Exercise(
        "whether they should vote",
        first=Share("The first voter's accuracy", "0.90", {0.8: "Is that 2p − 1?"}),
        second=Share("The second's", "0.80"),
        third=Share("The third's", "0.70"),
    ),
    "ex-mirror-em": Exercise(
        "how you would notice the trouble and mend it",
        reported=Share(
            "The mean of the five accuracies that it reports",
            "0.70",
            {0.3: "That is the truth. What does it report?"},
            within=0.03,
        ),
        right=Share("The share of its answers that are right", "0.16", within=0.02),
    ),
    "ex-four-voters": Exercise("a proof, or for what you make of the test"),
    "ex-write-dawid-skene": Exercise(
        many_classes=Code(
            stub("many_classes(votes, K)", "Items by classes: the probability of each class."),
            _check_many_classes,
            "It is close to the package on two juries, with three classes and with four.",
        ),
    ),
    "ex-rules-worth": Exercise(
        "how many labels the rules are worth, or when to write rules",
        rules=Share("The score when trained on EM's answers", "0.90", within=0.02),
    ),
}
