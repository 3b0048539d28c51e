"""Boosting."""

from collections.abc import Callable

import numpy as np

from voting_course.exercises.kinds import Code, Exercise, Number, Share, agree, stub


def _check_gradient_boost(gradient_boost: Callable) -> None:
    # scikit-learn takes a second to load, and every other check would wait for it.
    from sklearn.ensemble import GradientBoostingRegressor

    x = np.arange(12.0)[:, None]
    # With this seed, the first cut and the last are each the best in some round.
    y = np.random.default_rng(8).normal(3, 1, 12)
    for rounds, nudge in [
        (1, "Does it start from the mean, and add a tenth of the best stump?"),
        (30, "Does each round find new residuals, and score every cut by its total squared error?"),
    ]:
        wanted = GradientBoostingRegressor(max_depth=1, n_estimators=rounds).fit(x, y).predict(x)
        agree(gradient_boost(y.copy(), rounds), wanted, f"twelve items and rounds={rounds}", nudge)


def _check_weighted_majority(weighted_majority: Callable) -> None:
    cases = [
        (["RWW", "RWW", "RWW", "RWW"], 2, "Do you vote before you halve, and lose a tie?"),
        (["WRR", "WRR", "RWR"], 0, "Is it the vote's mistakes that you count?"),
        (["WRR", "WRR", "RRW", "RWR"], 1, "Do you halve the weights even when the vote is right?"),
    ]
    for days, mistakes, nudge in cases:
        right = np.array([[mark == "R" for mark in day] for day in days])
        given = weighted_majority(right)
        if np.array_equal(given, mistakes / len(days)):
            nudge = "Give the number of days, and not their share."
        agree(given, mistakes, f"the days {days}, where R is right,", nudge)


EXERCISES = {
    "ex-boost-by-hand": Exercise(
        "the first voter's weight, or the other offer",
        stake=Share("The new sample weight of item 1", "0.125", {0.5: "That belongs to item 0."}),
        better=Share(
            "The better offer's weighted accuracy", "0.75", {0.6: "Use the new sample weights."}
        ),
        bound=Number("The bound after two rounds", "0.69", {0.87: "Each round has a factor."}),
    ),
    "ex-why-log-odds": Exercise("a proof"),
    "ex-four-corners": Exercise("a proof"),
    "ex-gradient-boosting": Exercise(
        "where the gradient is",
        gradient_boost=Code(
            stub(
                "gradient_boost(y, rounds=100)",
                "Predictions for items that are in order of their one input.",
            ),
            _check_gradient_boost,
            "It agrees with scikit-learn on twelve items, after one round and after thirty.",
        ),
    ),
    "ex-weighted-majority": Exercise(
        "the proof",
        weighted_majority=Code(
            stub("weighted_majority(right)", "The number of days on which the vote is wrong."),
            _check_weighted_majority,
            "It passed on three short runs of days, one with a tie.",
        ),
        accuracy=Share(
            "Its accuracy on the running example",
            "0.85",
            {0.82: "That is the plain vote.", 0.88: "That is the log-odds vote."},
            within=0.015,
        ),
    ),
}
