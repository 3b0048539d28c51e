"""The dilution study."""

from collections.abc import Callable

import numpy as np

import voting
from voting_course.exercises.kinds import (
    Code,
    Exercise,
    Number,
    Share,
    agree,
    require,
    returned,
    stub,
)


def _check_trial(trial: Callable) -> None:
    five = [0.85, 0.75, 0.75, 0.53, 0.53]
    core = five[:3]
    rng = np.random.default_rng(0)
    # The changes at 1 and 10 are too alike to expose a trial that ignores alpha. 50 does.
    for alpha in (1, 10, 50):
        changes = [returned(trial(alpha, rng)) for _ in range(20)]
        require(len(set(changes)) > 1, "Every trial is the same. Draw from the rng that is given.")
        exact = voting.difficulty_accuracy(five, alpha) - voting.difficulty_accuracy(core, alpha)
        nudge = "Does it use alpha, are the voters calibrated, and is it the five minus the core?"
        agree(np.mean(changes), exact, f"alpha = {alpha}, over 20 trials,", nudge, within=0.006)
        items = 5000 * np.array(changes, dtype=float)
        require(
            np.allclose(items, items.round(), rtol=0, atol=0.01),
            "The change should be a whole number of items out of 5,000. Do the voters vote?",
        )


EXERCISES = {
    "ex-how-many-trials": Exercise(
        deviation=Number(
            "The standard deviation of one trial",
            "0.0048",
            {
                0.0046: "That is the study's estimate.",
                0.0049: "Subtract the square of the mean.",
                0.3412: "That is for one item.",
            },
        ),
        distance=Number(
            "Standard deviations from zero, to the nearest one",
            "12",
            dict.fromkeys([13, -13], "Divide by the exact value, not by the study's estimate."),
            within=0.5,
            also=(-12,),  # The chapter's own table of distances has signs.
        ),
    ),
    "ex-write-the-study": Exercise(
        "the standard error",
        trial=Code(
            stub("trial(alpha, rng)", "The accuracy of the five minus the core's, on 5,000 items."),
            _check_trial,
            "Its mean over 20 trials is near the exact value, at three settings of the dial.",
        ),
        mean=Number("The mean of 50 trials", "-0.087", {0.087: "Mind the sign."}, within=0.003),
    ),
    "ex-moving-threshold": Exercise(
        equal=Share("The threshold at α = ∞", "0.658"),
        ten=Share("At α = 10", "0.714"),
        two=Share("At α = 2", "0.760"),
        half=Share("At α = 0.5", "0.775"),
    ),
    "ex-no-recovery": Exercise(
        change=Number(
            "The limit of the change",
            "-0.20",
            {0: "That was the study's core. Where is the median now?", 0.2: "Mind the sign."},
        ),
    ),
    "ex-uncalibrated": Exercise(
        "why it would spoil the experiment",
        best=Share("The best voter's accuracy", "0.62", within=0.01),
    ),
}
