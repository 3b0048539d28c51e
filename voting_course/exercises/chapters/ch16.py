"""Gradient boosting."""

from collections.abc import Callable

import numpy as np

from voting_course.exercises.kinds import Code, Exercise, Number, agree, stub


def _check_boost_log_odds(boost_log_odds: Callable) -> None:
    # scikit-learn takes a second to load, and every other check would wait for it.
    from sklearn.ensemble import GradientBoostingClassifier

    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 2))
    y = (X[:, 0] + X[:, 1] ** 2 + rng.normal(size=200) > 1.5).astype(int)
    for rounds, nudge in [
        (1, "Does it start from the log-odds, and add a tenth of each leaf's Newton step?"),
        (
            10,
            "Is each tree fitted to fresh pseudo-residuals, with no sample weights, "
            "and is each leaf's step a ratio of two sums?",
        ),
    ]:
        library = GradientBoostingClassifier(max_depth=2, n_estimators=rounds, random_state=0)
        wanted = library.fit(X, y).decision_function(X)
        given = boost_log_odds(X.copy(), y.copy(), rounds)
        agree(given, wanted, f"200 items and rounds={rounds}", nudge)


EXERCISES = {
    "ex-half-steps": Exercise(
        error=Number(
            "The mean squared error after one round",
            "395",
            {620: "Half a step brings more than half of the fall.", 675: "That is the fall."},
        ),
        heaviest=Number(
            "The prediction for the heaviest stone after two rounds",
            "71.5",
            {88: "The second stump is halved too.", 62.5: "The best cut has moved."},
        ),
    ),
    "ex-boosted-classifier": Exercise(
        boost_log_odds=Code(
            stub("boost_log_odds(X, y, rounds)", "The log-odds of each training item."),
            _check_boost_log_odds,
            "It agrees with scikit-learn on 200 items, after one round and after ten.",
        ),
    ),
    "ex-quantile-loss": Exercise(
        "whether the theorem applies",
        below=Number(
            "The pseudo-residual of an item that lies below its prediction",
            "-0.1",
            {0.1: "That is the derivative. Which way should the prediction move?"},
        ),
        share=Number("The share that lie above", "0.1", {0.9: "That is the share below."}),
    ),
    "ex-beyond-the-ledger": Exercise(
        "the explanation, or your remedy",
        difference=Number("The prediction at three carats minus that at two", "0"),
    ),
}
