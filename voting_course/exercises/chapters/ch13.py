"""Bagging."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from voting_course.exercises.kinds import Code, Exercise, Number, Share, require, returned, stub


def _check_bag_error(bag_error: Callable) -> None:
    x = np.arange(40.0)
    rise = 50  # From x to y, so that one cannot pass for the other.
    samples = []

    def learner(seen: np.ndarray, readings: np.ndarray, asked: np.ndarray) -> np.ndarray:
        paired = np.array_equal(readings, np.add(seen, rise))
        require(paired, "Each member should learn from the same rows of x and of y.")
        samples.append(np.array(seen))
        # Far out on what it has seen. Elsewhere it is out by 2, and by 3 more to alternate sides.
        side = (-1) ** len(samples)
        return asked + np.where(np.isin(asked, seen), 10_000, rise + 2 + 3 * side)

    error = float(returned(bag_error(learner, x, x + rise, 5)))
    require(samples, "It never calls the learner that it is given.")
    sizes = {len(sample) for sample in samples}
    require(sizes == {5}, "With size=5, each member should learn from five readings.")
    # Fifty fair samples all lack a repeat about twice in a million tries.
    repeats = any(len(set(sample)) < 5 for sample in samples)
    require(repeats, "No sample holds a reading twice. Does it draw with replacement?")
    require(error < 10_000, "It lets a member predict a reading that was in its sample.")
    squared_first = 9 <= error < 17  # A member's own squared error is 13 on average.
    require(not squared_first, "Does it average the predictions before it squares the error?")
    require(
        3 < error < 9,
        "Is that the mean squared gap between y and the mean of the members that are out of bag?",
    )


def _check_tight(given: ArrayLike) -> None:
    margins = np.asarray(given, dtype=float)
    require(margins.ndim == 1 and margins.size, "It needs a list, with a margin for each item.")
    require(np.all(abs(margins) <= 1), "A margin lies between −1 and 1.")
    require(margins.mean() > 0, "The bound needs a mean margin above zero.")
    lost = np.mean(margins <= 0)
    require(lost > 0, "This vote wins every item. Find margins with which it fails to win some.")
    bound = 1 - margins.mean() ** 2 / np.mean(margins**2)
    require(abs(lost - bound) < 1e-6, f"It fails to win {lost:.3f}, and the bound is {bound:.3f}.")


EXERCISES = {
    "ex-worse-members": Exercise(
        floor=Number("The variance of a huge jury from the second recipe", "1.2"),
        level=Number("The size at which they are level", "3.5", {4: "It need not be whole."}),
    ),
    "ex-write-bagging": Exercise(
        "why the errors are larger",
        bag_error=Code(
            stub(
                "bag_error(learner, x, y, size)",
                "The mean out-of-bag squared error. A member is learner(x[rows], y[rows], asked).",
            ),
            _check_bag_error,
            "With one test learner, it scored the members' mean on unseen readings.",
        ),
        size=Number("The best of the three sizes", "12"),
    ),
    "ex-bound-is-tight": Exercise(
        "why our forests were so far from it",
        margins=Code(
            "margins = ...  # A list, with the margin on each item\n",
            _check_tight,
            "The bound is an equality for these.",
        ),
    ),
    "ex-fool-out-of-bag": Exercise(
        "where this might happen",
        claimed=Share(
            "The out-of-bag accuracy",
            "1.00",
            {0.97: "Is every training picture there three times?"},
            within=0.01,
        ),
        real=Share(
            "The test accuracy",
            "0.97",
            {1: "Score the forest on pictures that it never trained on."},
            within=0.02,
        ),
    ),
}
