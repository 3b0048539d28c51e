"""Answers that readers might give in Chapters 14 to 18, other than the solutions' own."""

import copy
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeRegressor

from tests.course.exercises.answering import verdict
from voting_course.exercises import check
from voting_course.exercises.verdicts import NOT_YET, RIGHT


def assert_refused(said: str, nudge: str) -> None:
    assert said.startswith(NOT_YET)
    assert nudge in said


def gradient_boost(
    y: np.ndarray, rounds: int, cuts: slice = slice(None), by_size: bool = True
) -> np.ndarray:
    def error(cut: int) -> float:
        return sum(side.var() * (len(side) if by_size else 1) for side in np.split(y - f, [cut]))

    f = np.full(len(y), y.mean())
    for _ in range(rounds):
        cut = min(range(1, len(y))[cuts], key=error)
        for side in (slice(cut), slice(cut, None)):
            f[side] += 0.1 * (y - f)[side].mean()
    return f


@pytest.mark.parametrize(
    "slip",
    [{"cuts": slice(1, None)}, {"cuts": slice(-1)}, {"by_size": False}],
    ids=["no first cut", "no last cut", "adds the variances"],
)
def test_a_stump_that_takes_the_wrong_cut_is_asked_about_its_cuts(slip: dict) -> None:
    said = verdict("ex-gradient-boosting", gradient_boost=partial(gradient_boost, **slip))
    assert_refused(said, "every cut")


def test_a_stump_that_takes_the_best_cut_is_right() -> None:
    assert verdict("ex-gradient-boosting", gradient_boost=gradient_boost).startswith(RIGHT)


def test_a_share_of_the_days_is_asked_for_their_number() -> None:
    def share_lost(right: np.ndarray) -> float:
        weights = 0.5 ** (np.cumsum(~right, axis=0) - ~right)
        return np.mean(np.sum(np.where(right, weights, -weights), axis=1) <= 0)

    assert_refused(verdict("ex-weighted-majority", weighted_majority=share_lost), "number of days")


def last_word(
    signals: list[int], accuracies: list[Fraction], tie: int = 0, kind: type = Fraction
) -> int:
    def ballot(signal: int) -> int:
        belief = odds * strength**signal
        return (tie or signal) if belief == 1 else 1 if belief > 1 else -1

    odds = kind(1)
    for signal, p in zip(signals, map(kind, accuracies), strict=True):
        strength = p / (1 - p)
        said = ballot(signal)
        if said != ballot(-signal):
            odds *= strength**signal
    return said


@pytest.mark.parametrize("tie", [1, -1])
def test_a_speaker_who_settles_every_tie_one_way_is_asked_about_ties(tie: int) -> None:
    said = verdict("ex-who-speaks-first", last_word=partial(last_word, tie=tie))
    assert_refused(said, "equally likely")


@pytest.mark.parametrize("kind", [Fraction, float])
def test_a_speaker_may_work_in_fractions_or_floats(kind: type) -> None:
    assert verdict("ex-who-speaks-first", last_word=partial(last_word, kind=kind)).startswith(RIGHT)


def test_a_ballot_of_true_or_false_is_asked_for_a_sign() -> None:
    said = verdict("ex-who-speaks-first", last_word=lambda *room: last_word(*room) > 0)
    assert_refused(said, "+1 or -1")


def test_a_mean_of_the_items_newton_steps_is_asked_about_the_leafs_sums() -> None:
    def boost_log_odds(X: np.ndarray, y: np.ndarray, rounds: int) -> np.ndarray:
        f = np.full(len(y), logit(y.mean()))
        for _ in range(rounds):
            p = expit(f)
            leaf = DecisionTreeRegressor(max_depth=2, random_state=0).fit(X, y - p).apply(X)
            f += 0.1 * np.bincount(leaf, (y - p) / (p * (1 - p)))[leaf] / np.bincount(leaf)[leaf]
        return f

    assert_refused(verdict("ex-boosted-classifier", boost_log_odds=boost_log_odds), "two sums")


def predict_out_of_fold(
    model: Any,
    X: pd.DataFrame,
    y: np.ndarray,
    fold: np.ndarray,
    copier: Callable = clone,
    rows: str = "iloc",
    column: int = 1,
    dtype: type = float,
) -> np.ndarray:
    chances: np.ndarray = np.zeros(len(y), dtype)
    for k in np.unique(fold):
        kept, held = np.flatnonzero(fold != k), np.flatnonzero(fold == k)
        trained = copier(model).fit(getattr(X, rows)[kept], y[kept])
        chances[held] = trained.predict_proba(getattr(X, rows)[held])[:, column]
    return chances


@pytest.mark.parametrize(
    ("slip", "nudge"),
    [
        ({"copier": lambda model: LogisticRegression()}, "copy of the given model"),
        ({"copier": lambda model: type(model)()}, "copy of the given model"),
        ({"copier": copy.copy}, "last step"),
        ({"rows": "loc"}, "by position"),
        ({"column": 0}, "probability of no"),
        ({"dtype": bool}, "only 0 and 1"),
    ],
    ids=["own model", "no settings", "shallow copy", "by label", "first column", "array like y"],
)
def test_a_slip_in_the_folds_is_named(slip: dict, nudge: str) -> None:
    said = verdict("ex-write-out-of-fold", predict_out_of_fold=partial(predict_out_of_fold, **slip))
    assert_refused(said, nudge)


@pytest.mark.parametrize("copier", [clone, copy.deepcopy])
def test_any_full_copy_of_the_model_is_right(copier: Callable) -> None:
    answer = partial(predict_out_of_fold, copier=copier)
    assert verdict("ex-write-out-of-fold", predict_out_of_fold=answer).startswith(RIGHT)


def test_charging_the_forecasts_error_is_asked_what_an_answer_costs() -> None:
    def mean_cost(f: np.ndarray, y: np.ndarray, c: float) -> float:
        return np.where(np.minimum(f, 1 - f) > c, c, abs(f - y)).mean()

    assert_refused(verdict("ex-write-chow", mean_cost=mean_cost), "a right answer and a wrong one")


def test_a_total_cost_is_asked_for_the_mean() -> None:
    def total_cost(f: np.ndarray, y: np.ndarray, c: float) -> float:
        return np.where(np.minimum(f, 1 - f) > c, c, (f > 0.5) != y).sum()

    assert_refused(verdict("ex-write-chow", mean_cost=total_cost), "the mean")


def test_the_reader_is_told_that_one_of_the_two_costs_is_not_checked() -> None:
    assert "cost of the forecasters' mean" in check("ex-write-chow").note
