"""Stacking."""

from collections.abc import Callable

import numpy as np

from voting_course.exercises.kinds import Code, Exercise, Number, agree, require, stub


def _name_the_slip(given: object, chances_of_no: np.ndarray) -> str:
    values = np.asarray(given, dtype=float)
    if np.isin(values, [0, 1]).all():
        return "It gives only 0 and 1. Do you ask for probabilities, and keep them as floats?"
    if values.shape == chances_of_no.shape and np.allclose(values, chances_of_no):
        return "That is the probability of no."
    return ""


def _check_predict_out_of_fold(predict_out_of_fold: Callable) -> None:
    # These take a second to load, and every other check would wait for them.
    import pandas as pd
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(30, 2)), columns=["a", "b"])
    y = X["a"].to_numpy() + rng.normal(size=30) > 0
    rows = np.arange(30)

    def compare(model: object, X: pd.DataFrame, fold: np.ndarray, case: str, nudge: str) -> None:
        chances = cross_val_predict(model, X, y, cv=PredefinedSplit(fold), method="predict_proba")
        given = predict_out_of_fold(model, X.copy(), y.copy(), fold.copy())
        agree(given, chances[:, 1], case, _name_the_slip(given, chances[:, 0]) or nudge)

    # A setting that is not the default shows whether it is this model that gets copied.
    model = LogisticRegression(C=0.3)
    nudge = "Is each fold predicted by a copy of the given model, trained on the other folds?"
    compare(model, X, rows // 10, "three folds in a row", nudge)
    require(not hasattr(model, "coef_"), "It trains the model that it was given, not a copy.")

    nudge = "Is every fold predicted, and does each prediction go back to its own row?"
    compare(model, X, rows % 4, "four interleaved folds", nudge)

    nudge = "Are the rows picked and put back by position, and not by their labels?"
    compare(model, X.set_axis(rows[::-1]), rows % 4, "a table whose index runs backwards", nudge)

    pipeline = make_pipeline(StandardScaler(), model)
    compare(pipeline, X, rows % 4, "a pipeline", "Is the whole pipeline copied and trained?")
    require(
        not hasattr(model, "coef_"),
        "Given a pipeline, it trains the original's last step. The copy needs steps of its own.",
    )


EXERCISES = {
    "ex-count-the-fits": Exercise(
        stack=Number(
            "Trainings for the stack",
            "240",
            {200: "Which members predict the outer test items?", 24: "That trains one stack."},
        ),
        vote=Number("Trainings for the vote", "40"),
    ),
    "ex-write-out-of-fold": Exercise(
        predict_out_of_fold=Code(
            stub(
                "predict_out_of_fold(model, X, y, fold)",
                "Each row's probability of yes, from a copy trained on the other folds.",
            ),
            _check_predict_out_of_fold,
            "It agrees with scikit-learn on two sets of folds, and leaves the model untrained.",
        ),
    ),
    "ex-diversity-of-a-forest": Exercise(
        "the formula, or whether it can exceed the variance",
        diversity=Number(
            "The diversity of the ten",
            "2.7",
            {1.3: "That is the variance of the mean.", 3: "That is for an endless jury."},
        ),
    ),
    "ex-stack-of-nothing": Exercise(
        "the line's error",
        slope=Number(
            "The slope of the line", "-4", {4: "Which answer gets the higher prediction?"}
        ),
        new=Number("The stack's prediction for a new item", "0.6"),
    ),
}
