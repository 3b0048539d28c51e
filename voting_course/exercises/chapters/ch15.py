"""Voters who confer."""

from collections.abc import Callable
from fractions import Fraction

from voting_course.exercises.kinds import Code, Exercise, Number, Share, agree, stub


def _check_last_word(last_word: Callable) -> None:
    worth = "Which ballots reveal a signal, and what is each worth?"
    tie = "What does a voter say when the two answers are equally likely?"
    cases = [
        ([60, 90], [1, -1], -1, "Is it the last speaker's ballot, as +1 or -1?"),
        ([90, 60], [1, -1], 1, worth),
        # Odds of 3 tie exactly in floats too.
        ([75, 75], [1, -1], -1, tie),
        ([75, 75], [-1, 1], 1, tie),
        ([70, 70, 80], [1, 1, -1], 1, worth),
        ([70, 70, 70, 90], [1, 1, 1, -1], -1, worth),
        ([80, 60, 60, 60, 70], [-1, 1, 1, 1, 1], -1, worth),
        ([60, 80, 60, 75], [1, -1, -1, 1], 1, worth),
    ]
    for percents, signals, wanted, nudge in cases:
        given = last_word(signals.copy(), [Fraction(percent, 100) for percent in percents])
        case = f"the signals {signals} at {[percent / 100 for percent in percents]}"
        agree(given, wanted, case, nudge)


EXERCISES = {
    "ex-read-a-room": Exercise(
        known=Number("The number of signals that you know", "6", {9: "When does the herd start?"}),
        aloud=Share("The probability of no", "0.941", {0.999: "Not every ballot is a signal."}),
        secret=Share("The same, for secret ballots", "0.999"),
    ),
    "ex-coin-for-ties": Exercise(
        "the general formula, or why it is lower",
        accuracy=Share(
            "The accuracy of a very large jury at p = 0.7",
            "0.753",
            {0.845: "That is without the coin.", 0.595: "A split pair starts afresh."},
        ),
    ),
    "ex-who-speaks-first": Exercise(
        last_word=Code(
            stub(
                "last_word(signals, accuracies)",
                "The last speaker's ballot, +1 or -1. The accuracies are Fractions.",
            ),
            _check_last_word,
            "It passed in eight rooms.",
        ),
        down=Share("The accuracy from strongest to weakest", "0.850"),
        up=Share("From weakest to strongest", "0.869"),
        best=Share("In the best order", "0.881"),
    ),
    "ex-where-is-the-bar": Exercise(
        "the proof",
        needed=Share("The share that yes needs", "0.74", {0.5: "That is a majority's bar."}),
        bar=Share("The same, with even odds", "0.80", {0.5: "That is a majority's bar."}),
    ),
    "ex-largest-sincere-jury": Exercise(
        "what the extra member does for the innocent",
        size=Number("The largest sincere jury", "3", {2: "Count the juror's own signal too."}),
        z=Share(
            "With one more, how often a juror who sees innocence votes guilty",
            "0.057",
            {3.302: "That is g / h. Go on to z.", 0.576: "That is for twelve jurors."},
        ),
    ),
}
