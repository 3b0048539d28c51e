"""The jury theorem."""

from collections.abc import Callable, Iterator

import numpy as np

import voting
from voting_course.exercises.kinds import Code, Exercise, Number, Share, agree, require, stub
from voting_course.exercises.numbers import Range
from voting_course.exercises.trials import Mistake
from voting_course.exercises.verdicts import RIGHT


class _ChebyshevBound(Number):
    """The reader's own bound, which depends on two choices in the proof."""

    def _right(self) -> Iterator[Range]:
        # The variance is npq, or at most n/4. A loss is under 50.5 right votes, or at most 50.
        for variance in (101 * 0.7 * 0.3, 101 / 4):
            for loss in (50.5, 50):
                bound = round(variance / (101 * 0.7 - loss) ** 2, self.places)
                yield Range(bound - self.tolerance, bound + self.tolerance, RIGHT)


def _check_by_lemma(by_lemma: Callable) -> None:
    for p, n in [(0.7, 1), (0.7, 3), (0.7, 5), (0.4, 11), (0.51, 1031), (0.505, 20_001)]:
        case = f"p = {p} and n = {n}"
        overflows = f"For {case} it overflows. Can you get each gain from the one before?"
        # These two strike only large juries, so the usual advice to try a small one would mislead.
        try:
            given = by_lemma(p, n)
        except OverflowError:
            raise Mistake(overflows) from None
        except RecursionError:
            raise Mistake(f"For {case} it calls itself too many times. Use a loop.") from None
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
        chebyshev=_ChebyshevBound(
            "Your bound on the error of 101 voters",
            "0.052",
            {0.948: "That bounds the accuracy.", 0.01: "The distance is squared."},
        ),
        theorem=Number("The theorem's bound", "0.00015"),
    ),
}
