"""Answers to Chapters 8 to 13 that differ from the solutions, and the verdicts that they earn."""

from collections import Counter

import numpy as np
import pytest

from tests.course.exercises.answering import verdict
from voting_course.exercises.verdicts import RIGHT


@pytest.mark.parametrize(("heard", "wanted"), [(None, RIGHT), (3, "With 4 models")])
def test_a_voting_classifier_must_hear_every_model(heard, wanted):
    class Vote:
        def __init__(self, models):
            self.models = models[:heard]

        def fit(self, X, y):
            for model in self.models:
                model.fit(X, y)

        def predict(self, X):
            rows = zip(*(model.predict(X) for model in self.models), strict=True)
            return [Counter(sorted(row)).most_common(1)[0][0] for row in rows]

    assert wanted in verdict("ex-write-the-classifier", Vote=Vote)


@pytest.mark.parametrize(
    ("label", "answer", "wanted"),
    [
        ("ex-won-and-lost", {"items": 900}, RIGHT),
        ("ex-won-and-lost", {"items": 512}, "99%"),
        ("ex-write-a-learner", {"score": 0.963}, RIGHT),
        ("ex-write-a-learner", {"score": 0.967}, "inside the learner"),
        ("ex-fool-out-of-bag", {"real": 0.98}, RIGHT),
        ("ex-fool-out-of-bag", {"real": 1.0}, "never trained on"),
        ("ex-fool-out-of-bag", {"claimed": 0.97}, "three times"),
    ],
)
def test_a_number_gets_the_verdict_that_fits_it(label, answer, wanted):
    assert wanted in verdict(label, **answer)


def test_a_rule_that_says_true_or_false_is_told_to_give_a_total():
    def sub_jury(ballots, key):
        return lambda new: new.sum(axis=1) > 0

    assert "True or False" in verdict("ex-write-a-learner", sub_jury=sub_jury)


def bagging(slip):
    def bag_error(learner, x, y, size):
        if slip == "own learner":
            return 5.0
        rng = np.random.default_rng(0)
        said = np.full((50, len(x)), np.nan)
        for member in said:
            rows = rng.choice(len(x), size, replace=slip != "no replacement")
            unseen = ~np.isin(np.arange(len(x)), rows)
            member[unseen] = learner(x[rows], y if slip == "all of y" else y[rows], x[unseen])
        target = x if slip == "scored on x" else y
        count = 50 if slip == "divided by 50" else np.isfinite(said).sum(axis=0)
        return np.mean((np.nansum(said, axis=0) / count - target) ** 2)

    return bag_error


@pytest.mark.parametrize(
    ("slip", "wanted"),
    [
        ("none", RIGHT),
        ("own learner", "never calls"),
        ("no replacement", "with replacement"),
        ("all of y", "same rows"),
        ("scored on x", "between y and"),
        ("divided by 50", "members that are out of bag"),
    ],
)
def test_a_slip_in_bagging_is_caught(slip, wanted):
    assert wanted in verdict("ex-write-bagging", bag_error=bagging(slip))
