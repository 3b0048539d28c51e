"""Audit your own ensemble."""

from collections.abc import Callable
from itertools import product

import numpy as np

from voting_course.exercises.kinds import Code, Exercise, Number, Share, require, returned, stub


def _check_sub_jury(sub_jury: Callable) -> None:
    rng = np.random.default_rng(0)
    patterns = np.array(list(product([1, -1], repeat=5)))
    for accuracies, best in [
        ([0.55, 0.6, 0.95, 0.5, 0.65], [2]),
        ([0.5, 0.8, 0.8, 0.5, 0.8], [1, 2, 4]),
        ([0.7] * 5, [0, 1, 2, 3, 4]),
    ]:
        key = rng.choice([1, -1], 5000)
        ballots = key[:, None] * np.where(rng.random((len(key), 5)) < accuracies, 1, -1)
        rule = returned(sub_jury(ballots, key))
        require(callable(rule), "A learner gives a rule, which is a function of new ballots.")
        totals = np.asarray(returned(rule(patterns.copy())))
        require(
            totals.dtype != bool,
            "Its rule gives True or False. Give a total, positive for yes and negative for no.",
        )
        wanted = np.sign(patterns[:, best].sum(axis=1))
        same = np.array_equal(np.sign(totals), wanted)
        require(same, f"For voters at {accuracies}, its rule is not the vote of the best few.")


EXERCISES = {
    "ex-won-and-lost": Exercise(
        "whether the gain is clear",
        reach=Number("How many items luck could reach", "17.8", {13.6: "The audit asks for 99%."}),
        items=Number(
            "The items at which it would just clear zero",
            "880",
            {595: "The reach grows with the items too.", 520: "The audit asks for 99%."},
            within=25,  # The text asks "about how many", so 900 will do.
        ),
    ),
    "ex-write-a-learner": Exercise(
        "what you make of the coins",
        sub_jury=Code(
            stub("sub_jury(ballots, key)", "A rule, which gives each row of new ballots a score."),
            _check_sub_jury,
            "It found the best one, three and five voters in three juries.",
        ),
        score=Share(
            "Its held-out score with the seven models",
            "0.959",
            {0.967: "Are the ranking and the size both chosen inside the learner?"},
            within=0.004,
        ),
    ),
    "ex-rare-class": Exercise(
        "your explanation of the new advice",
        caught=Share(
            "The share of spam that the audit's rule catches",
            "0.42",
            {0.85: "That is the majority's.", 0: "Is the key given, and are there enough emails?"},
            within=0.11,  # Three standard errors, for the 200 spam emails among 2,000.
        ),
    ),
    "ex-your-own": Exercise("an audit of your own"),
}
