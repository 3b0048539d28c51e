"""The jury theorem."""

from collections.abc import Callable

import numpy as np

import voting
from voting_course.exercises.kinds import Code, Exercise, Number, Share, agree, require, stub


def _check_by_lemma(by_lemma: Callable) -> None:
    for p, n in [(0.7, 1), (0.7, 3), (0.7, 5), (0.4, 11), (0.51, 1031), (0.505, 20_001)]:
        case = f"p = {p} and n = {n}"
        given = by_lemma(p, n)
        overflows = f"For {case} it overflows. Can you get each gain from the one before?"
        require(n < 1000 or np.isfinite(given), overflows)
        nudge = "How many pairs join the first voter, and what does each add?"
        agree(given, voting.majority_accuracy(p, n), case, nudge)


EXERCISES = {
    "ex-five-by-hand": Exercise(
        vote=Share(
            "The accuracy of the five",
            "0.94208",
            {0.2048: "Four or five right votes win too.", 0.896: "That is a jury of three."},
        ),
        second_step=Number(
            "What the lemma's second step adds",
            "0.04608",
            {0.096: "That is the first step.", 0.01536: "Count the ways to lead by one."},
        ),
    ),
    "ex-largest-gain": Exercise(
        p=Share("The accuracy that gains most", "0.789", {0.577: "That is x. Go back to p."}),
        gain=Number("Its gain", "0.096", {0.885: "That is the jury's accuracy, not its gain."}),
    ),
    "ex-diminishing": Exercise("a proof"),
    "ex-lemma-as-code": Exercise(
        "whether you did without binomial coefficients",
        by_lemma=Code(
            stub("by_lemma(p, n)", "The accuracy of the majority of n voters, for odd n."),
            _check_by_lemma,
            "It passed on six juries, of up to 20,001 voters.",
        ),
    ),
    "ex-chebyshev": Exercise(
        "the proof, or what it assumes",
        chebyshev=Number(
            "Your bound on the error of 101 voters",
            "0.052",
            {0.948: "That bounds the accuracy.", 0.01: "The distance is squared."},
            # A loss may be taken as at most 50 right votes, and the variance as at most n/4.
            also=(0.049, 0.062, 0.059),
        ),
        theorem=Number("The theorem's bound", "0.00015"),
    ),
}
