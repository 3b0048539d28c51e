"""Calibration, and when to abstain."""

from collections.abc import Callable

import numpy as np

from voting_course.exercises.kinds import Code, Exercise, Number, agree, stub


def _check_mean_cost(mean_cost: Callable) -> None:
    for f, y, c, wanted, nudge in [
        ([0.6, 0.45], [1, 1], 0.2, 0.2, "What does it cost to abstain? Do you take the mean?"),
        ([0.95, 0.9], [1, 0], 0.2, 0.5, "What do a right answer and a wrong one cost?"),
        ([0.05, 0.05, 0.05, 0.9], [0, 0, 1, 1], 0.2, 0.25, "A jury can be sure of no, too."),
        ([0.7, 0.3, 0.55, 0.9], [1, 1, 0, 1], 0.4, 0.35, "Does the bar depend on c?"),
    ]:
        agree(mean_cost(np.array(f), np.array(y), c), wanted, f"f={f}, y={y} and c={c}", nudge)


EXERCISES = {
    "ex-brier-by-hand": Exercise(
        "whether she is timid",
        miscalibration=Number(
            "The part that is miscalibration", "0.05", {0.1: "Take the mean of the two groups."}
        ),
        recalibrated=Number("Her score after recalibration", "0.09", {0.14: "That is before."}),
    ),
    "ex-prior-counts-once": Exercise(
        "why the plain sum is wrong",
        chance=Number(
            "The probability of the disease",
            "0.75",
            {0.036: "How many times does that count the prior?", 0.25: "That is one test."},
        ),
    ),
    "ex-share-of-the-sum": Exercise(
        "the derivation, or where you met the number",
        factor=Number("The factor on the mean log-odds", "2.5", {0.4: "That is the variance."}),
    ),
    "ex-write-chow": Exercise(
        "the cost of the forecasters' mean",
        mean_cost=Code(
            stub("mean_cost(f, y, c)", "The mean cost of Chow's rule on these forecasts."),
            _check_mean_cost,
            "It gives the right cost in four small cases.",
        ),
        added=Number("The cost of adding the log-odds", "0.061", within=0.002),
    ),
}
