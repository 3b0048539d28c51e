"""When voting backfires."""

from collections.abc import Callable, Sequence

import numpy as np

import voting
from voting_course.exercises.kinds import Code, Exercise, Share, require, returned, stub


def _check_plurality(plurality: Callable) -> None:
    rng = np.random.default_rng(0)
    votes = rng.integers(4, size=(300, 5))
    winners = np.asarray(returned(plurality(votes.copy(), rng)))
    require(winners.shape == (300,), "It should give one winner for each item.")
    for row, winner in zip(votes, winners, strict=True):
        has_most_votes = np.sum(row == winner) == np.bincount(row).max()
        require(has_most_votes, f"For the ballots {row.tolist()} it picks {winner}.")
    for row, leaders in [([1, 3, 3, 1, 0], [1, 3]), ([0, 1, 2, 3], [0, 1, 2, 3])]:
        winners = np.asarray(plurality(np.tile(row, (2000, 1)), rng))
        shares = np.array([np.mean(winners == leader) for leader in leaders])
        fair = np.allclose(shares, 1 / len(leaders), atol=0.06)
        require(
            fair, f"On many items with the ballots {row}, the leaders do not win equally often."
        )


def _check_false_dawn(options: Sequence[float]) -> None:
    right, *wrong = options
    require(min(options) >= 0, "A probability cannot be negative.")
    total = float(sum(options))
    require(abs(total - 1) < 0.005, f"They add up to {total:g}, and should add up to 1.")
    require(max(wrong) > right, "A very large jury is not almost always wrong on these.")
    shares = np.array([right, *wrong], dtype=float) / total  # They may have been rounded.
    three = voting.plurality_accuracy(shares, 3)
    require(three > shares[0] + 1e-9, "Three voters do not beat one on these.")


EXERCISES = {
    "ex-use-the-mirror": Exercise(
        eleven=Share("Eleven voters at 0.4", "0.2465", {0.7535: "That is the score at 0.6."}),
        twelve=Share("Twelve of them", "0.2465", {0.1582: "A tie goes to a coin."}),
        reverse=Share("The twelve, reversed", "0.7535"),
    ),
    "ex-saboteur": Exercise(
        lowest=Share("The lowest r that does no harm", "0.50"),
        always_wrong=Share(
            "The vote's accuracy if r is 0", "0.64", {0.96: "One good voter cannot win alone."}
        ),
    ),
    "ex-hidden-backfire": Exercise(
        "the other sizes, or who would object",
        rare=Share("Five voters on the rare items", "0.058", {0.942: "Those are the others."}),
        overall=Share(
            "Five voters overall", "0.854", {0.886: "Vote on each kind of item, and then average."}
        ),
    ),
    "ex-fair-plurality": Exercise(
        "what goes wrong with argmax",
        plurality=Code(
            stub("plurality(votes, rng)", "A winner for each row of votes, among options 0 to 3."),
            _check_plurality,
            "It picked a leader on 300 items, and split two kinds of tie evenly.",
        ),
        score=Share(
            "Its score with juries of 11", "0.635", {0.72: "Who wins your ties?"}, within=0.01
        ),
    ),
    "ex-false-dawn": Exercise(
        options=Code(
            "options = ...  # A list of the options' probabilities, with the right option first\n",
            _check_false_dawn,
            "Three voters beat one, and a decoy wins in the end.",
        ),
    ),
}
