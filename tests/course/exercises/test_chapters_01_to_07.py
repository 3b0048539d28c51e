"""Chapters 1 to 7: right answers that are not the solution's, and wrong ones that look right."""

from functools import cache
from math import comb

import numpy as np
import pytest
from scipy.special import expit, logit

import voting
from tests.course.exercises.answering import verdict
from voting import majority_accuracy
from voting_course.exercises.verdicts import NOT_YET, RIGHT

FIVE = [0.85, 0.75, 0.75, 0.53, 0.53]


@pytest.mark.parametrize("variance", [101 * 0.7 * 0.3, 101 / 4])
@pytest.mark.parametrize("distance", [70.7 - 50.5, 70.7 - 50])
def test_each_sound_use_of_chebyshev_is_right(variance: float, distance: float) -> None:
    bound = variance / distance**2
    assert verdict("ex-chebyshev", chebyshev=bound) == RIGHT
    assert verdict("ex-chebyshev", chebyshev=round(bound, 3)) == RIGHT
    assert verdict("ex-chebyshev", chebyshev=bound / 2).startswith(NOT_YET)


def with_comb(p: float, n: int) -> float:
    pairs = range(1, (n + 1) // 2)
    return p + sum(comb(2 * m - 1, m) * (p * (1 - p)) ** m * (2 * p - 1) for m in pairs)


def with_a_running_coefficient(p: float, n: int) -> float:
    total, ways = p, 1.0
    for m in range(1, (n + 1) // 2):
        total += ways * (p * (1 - p)) ** m * (2 * p - 1)
        ways *= 2 * (2 * m + 1) / (m + 1)
    return total


def by_recursion(p: float, n: int, m: int = 1, power: float = 0.5) -> float:
    if n == 1:
        return p
    power *= p * (1 - p) * 2 * (2 * m - 1) / m
    return power * (2 * p - 1) + by_recursion(p, n - 2, m + 1, power)


@pytest.mark.parametrize(
    ("by_lemma", "advice"),
    [
        (with_comb, "so large a number"),
        (with_a_running_coefficient, "overflows"),
        (by_recursion, "loop"),
    ],
)
def test_a_lemma_that_fails_only_on_large_juries_is_told_why(by_lemma: object, advice: str) -> None:
    said = verdict("ex-lemma-as-code", by_lemma=by_lemma)
    assert said.startswith(NOT_YET)
    assert advice in said
    assert "small case" not in said


def test_counting_up_is_too_slow_however_the_function_was_imported() -> None:
    def jury_size(p: float, target: float) -> int:
        n = 1
        while majority_accuracy(p, n) < target:
            n += 2
        return n

    assert "more than a hundred times" in verdict("ex-search-faster", jury_size=jury_size)


def test_the_chapters_own_decoy_is_no_false_dawn() -> None:
    # Four voters beat one, but the first step, to three, already points down.
    assert verdict("ex-false-dawn", options=[0.4, 0.5, 0.05, 0.05]).startswith(NOT_YET)


def test_a_false_dawn_may_have_rounded_shares() -> None:
    assert verdict("ex-false-dawn", options=[0.4, 0.41, 0.063, 0.063, 0.063]).startswith(RIGHT)
    assert "add up to 0.9" in verdict("ex-false-dawn", options=[0.4, 0.41, 0.09])


def test_a_distance_may_have_a_sign_as_in_the_chapter() -> None:
    assert verdict("ex-how-many-trials", distance=-12) == RIGHT
    assert verdict("ex-how-many-trials", distance=-13).startswith(NOT_YET)


def test_the_studys_estimate_is_named_as_the_slip() -> None:
    assert "estimate" in verdict("ex-how-many-trials", deviation=0.0046)
    assert "estimate" in verdict("ex-how-many-trials", distance=round(0.0583 / 0.0046))


@cache
def offsets(alpha: float) -> np.ndarray:
    return voting.difficulty_offsets(FIVE, alpha)


def chances(alpha: float, rng: np.random.Generator) -> np.ndarray:
    return expit(offsets(alpha) - 2 * logit(rng.beta(alpha, alpha, size=(5000, 1))))


def trial(alpha: float, rng: np.random.Generator) -> float:
    right = rng.random((5000, 5)) < chances(alpha, rng)
    return np.mean(right.sum(axis=1) >= 3) - np.mean(right[:, :3].sum(axis=1) >= 2)


def test_a_trial_may_take_its_offsets_from_the_package() -> None:
    assert verdict("ex-write-the-study", trial=trial).startswith(RIGHT)


@pytest.mark.parametrize("seed", range(3))
def test_a_trial_must_use_its_alpha(seed: int) -> None:
    own = np.random.default_rng(seed)
    said = verdict("ex-write-the-study", trial=lambda alpha, rng: trial(1, own))
    assert said.startswith(NOT_YET)
    assert "use alpha" in said


def test_a_trial_must_let_the_voters_vote() -> None:
    def expected_change(alpha: float, rng: np.random.Generator) -> float:
        chance = chances(alpha, rng)
        return float(np.mean(voting.jury_accuracy(chance) - voting.jury_accuracy(chance[:, :3])))

    assert "whole number" in verdict("ex-write-the-study", trial=expected_change)
