"""Real models."""

from collections.abc import Callable

import numpy as np

from voting_course.exercises.kinds import Code, Exercise, Number, require, returned


def _check_vote(vote: Callable) -> None:
    # scikit-learn takes a second to load, and every other check would wait for it.
    from sklearn.ensemble import VotingClassifier
    from sklearn.neighbors import KNeighborsClassifier

    rng = np.random.default_rng(0)
    x = rng.random((90, 2))
    new = rng.random((200, 2))
    y = rng.choice(["ox", "cat", "hen"], 90)
    for neighbours in [(1, 4, 15), (1, 4, 15, 30)]:
        models = [KNeighborsClassifier(k) for k in neighbours]
        reference = VotingClassifier([(str(model), model) for model in models]).fit(x, y)
        classifier = vote(models)
        classifier.fit(x, y)
        given = np.asarray(returned(classifier.predict(new)))
        require(given.shape == (200,), "Its predict should give one label for each item.")
        same = given == reference.predict(new)
        counts = np.sort([np.bincount(row, minlength=3) for row in reference.transform(new)])
        tied = counts[:, -1] == counts[:, -2]
        case = f"With {len(neighbours)} models and the labels ox, cat and hen,"
        require(same[~tied].all(), f"{case} it overrules a clear winner.")
        require(same.all(), f"{case} it agrees with scikit-learn except where the vote is tied.")


_CLASS = '''class Vote:
    def __init__(self, models):
        """Keep a list of models that have not been fitted."""
        self.models = models

    def fit(self, X, y):
        ...

    def predict(self, X):
        ...
'''

EXERCISES = {
    "ex-naive-interval": Exercise(
        "what you conclude",
        margin=Number(
            "The number after the ± of the naive interval",
            "0.004",
            {0.018: "That is the corrected one."},
        ),
    ),
    "ex-write-the-classifier": Exercise(
        Vote=Code(_CLASS, _check_vote, "It agrees with scikit-learn on 200 items, ties included."),
    ),
    "ex-noisy-regressors": Exercise(
        "the general formulas",
        mean=Number(
            "With n = 4 and s = 1, the rise in the mean's squared error",
            "0.25",
            {1: "That is one member's.", 0.5: "That is a standard deviation."},
        ),
        ambiguity=Number("The rise in the ambiguity", "0.75"),
    ),
    "ex-repair-dilution": Exercise(
        "why the items are kept apart",
        gain=Number("The weighted vote's accuracy minus the plain vote's", "0.035", within=0.008),
    ),
    "ex-different-views": Exercise(
        "your other ways of dividing the evidence",
        members=Number("The vote's accuracy minus its average member's", "0.032", within=0.003),
        whole=Number("The vote's accuracy minus that of the one model", "-0.036", within=0.003),
    ),
}
