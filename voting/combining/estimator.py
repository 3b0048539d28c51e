"""The rule as a scikit-learn classifier."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable
from os import PathLike
from typing import Self, Unpack

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from voting._numerics.lazy import pd
from voting._numerics.threads import one_thread
from voting.combining.fit_input import plain_features, read_for_fitting, voters_kept
from voting.combining.fitted import FittedRule
from voting.combining.key_check import KEY_FAULTS
from voting.combining.rule import Tally
from voting.combining.saving import load_rule, save_rule
from voting.combining.scoring import leaders_of
from voting.combining.training import Training, check_settings
from voting.errors import InputError, listed
from voting.reading.arrays import as_grid
from voting.reading.containers import KeySource, Source
from voting.reading.groups import Groups
from voting.reading.options import Caller, ReadingOptions
from voting.votes.decision import Decision, by_row, lowest_and_count
from voting.votes.key import Gold
from voting.votes.labels import MISSING, is_pandas
from voting.votes.table import Votes


class Combiner(ClassifierMixin, BaseEstimator):
    """A rule for combining votes, which is learnt, saved and applied.

    It is a scikit-learn classifier whose X is votes, as labels or as probabilities. Any voters
    may be absent from new items: where the rule would miss them, a simpler one decides.

    Parameters
    ----------
    rule : str
        "auto" chooses as :func:`audit` does. The others are "single", "all", "sub-jury", "soft",
        "weighted", "confusion", "stack" and "soft stack".
    metric : {"accuracy", "balanced"}
        "balanced" aims at the mean recall over the classes, so that a rare class counts as much
        as a common one.
    voters : list, optional
        The only voters to use, by name or, in an array, by position.
    seed : int
        Decides which items are held out together.

    Attributes
    ----------
    rule_ : str
        The rule that was chosen.
    classes_ : numpy.ndarray
        Every label of the votes and the key, in order.
    feature_names_in_ : numpy.ndarray
        The voters' names, if they have any.
    n_features_in_ : int
        The number of voters, or of columns in a plain array.

    See Also
    --------
    audit : Compares the rules, and explains its choice. Its ``combiner`` is one of these.
    majority_vote : A plain or weighted vote, with nothing learnt.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> gold = rng.integers(2, size=2000)
    >>> right = rng.random((2000, 5)) < [0.85, 0.75, 0.75, 0.53, 0.53]
    >>> combiner = Combiner().fit(np.where(right, gold[:, None], 1 - gold[:, None]), gold)
    >>> combiner.rule_, combiner.predict([[1, 1, 0, 0, 0]]).tolist()
    ('sub-jury', [1])
    """

    def __init__(
        self,
        rule: str = "auto",
        metric: str = "accuracy",
        voters: Iterable[Hashable] | None = None,
        seed: int = 0,
    ) -> None:
        self.rule = rule
        self.metric = metric
        self.voters = voters
        self.seed = seed

    def fit(
        self,
        votes: Source,
        y: KeySource = None,
        groups: Groups = None,
        *,
        gold: KeySource = None,
        **options: Unpack[ReadingOptions],
    ) -> Self:
        """Learn the rule, and how far to trust each of its answers.

        Parameters
        ----------
        votes, **options
            As for :func:`audit`. A plain array of probabilities may also be laid out as
            ``StackingClassifier`` passes them on.
        y, gold
            Two names for the key, which may be partial or absent.
        groups : array_like, Series, dict or str, optional
            Each item's group, or the name of its column, where some items belong together.
        """
        check_settings(self.rule, self.metric, self.seed)
        if y is not None and gold is not None:
            raise InputError("y and gold are two names for the key. Give only one.")
        table = read_for_fitting(votes, gold if y is None else y, groups, self.voters, options)
        jury, kept = voters_kept(table, self.voters)
        with one_thread():
            training = Training(jury, self.rule, self.metric, self.seed)
            self._adopt(training.fitted.for_voters(table, kept))
        if isinstance(votes, np.ndarray) and votes.ndim == 2:  # Probabilities take several.
            self.n_features_in_ = votes.shape[1]
        if training.key_fault:
            outcome = "The rule may be wrong." if training.uses_key else "It was left unused."
            fault = KEY_FAULTS[training.key_fault]
            warnings.warn(f"The key is not a random sample: {fault}. {outcome}", stacklevel=2)
        return self

    def predict(self, votes: Source) -> np.ndarray:
        """Each item's label. Where nobody voted it is the commonest class."""
        fitted = self._fitted_rule()
        if (tally := self._quick_tally(votes)) is not None:
            winner, _ = lowest_and_count(leaders_of(tally.scores, tally.weight > 0).T)
            return self.classes_[np.where(winner == MISSING, fitted.known.shares.argmax(), winner)]

        table, ballots, tally = fitted.tally(self._read(votes, "Combiner.predict"))
        leaders = ballots.with_original_labels(leaders_of(tally.scores, ballots.voted))
        winner = by_row(lowest_and_count(leaders)[0], table.origin, MISSING)
        commonest = self.classes_[[fitted.known.shares.argmax()]]
        if table.labels is not self.classes_:  # Some are new, so they may be of any type.
            commonest = commonest.astype(object)
        return np.concatenate([table.labels, commonest])[winner]

    def predict_proba(self, votes: Source) -> np.ndarray:
        """Items x ``classes_`` probabilities. That of the predicted label is its confidence.

        They are for items like those that it was fitted on, whatever the metric. So a rule that
        favours a rare class, or that only counts, may predict a label that is not the likeliest.
        """
        fitted = self._fitted_rule()
        if (tally := self._quick_tally(votes)) is not None:
            leaders = leaders_of(tally.scores, tally.weight > 0)
            return fitted.probabilities(tally.scores, tally, leaders)

        table, ballots, tally = fitted.tally(self._read(votes, "Combiner.predict_proba"))
        if table.labels is not self.classes_:
            unseen = [label for label in table.labels.tolist() if label not in fitted.known.code_of]
            raise InputError(
                f"{listed(unseen)} would need a column, but classes_ has only the labels that "
                "were seen in fitting. Call decide, which gives a confidence for any label."
            )
        scores = ballots.with_original_labels(tally.scores)
        scores = scores if isinstance(scores, np.ndarray) else scores.toarray()
        leaders = leaders_of(tally.scores, ballots.voted)
        return by_row(fitted.probabilities(scores.T, tally, leaders), table.origin, np.nan)

    def decide(self, votes: Source, **options: Unpack[ReadingOptions]) -> Decision:
        """A :class:`Decision` with a ``confidence``: the chance that each winner is right.

        Voters are matched by name, or by position if they have none. A newcomer to a sparse crowd
        is treated as an ordinary member of it. What was settled in reading the old votes, such as
        `abstain` or a column that does not vote, holds for the new ones.
        """
        fitted = self._fitted_rule()
        return fitted.decide(fitted.read(votes, options, Caller("Combiner.decide", decides=True)))

    def score(self, votes: Source, y: Gold, sample_weight: ArrayLike | None = None) -> float:
        """The share of right labels, among the items that the key `y` answers."""
        labels = self.predict(votes)
        answers = np.asarray(y, object)
        has_own_ids = is_pandas(y) and not (is_pandas(votes) and y.index.equals(votes.index))
        if answers.shape != labels.shape or (has_own_ids and not isinstance(votes, np.ndarray)):
            return self.decide(votes).accuracy(y)
        is_known = pd.notna(answers)
        weights = None if sample_weight is None else np.asarray(sample_weight)[is_known]
        return float(np.average(labels[is_known] == answers[is_known], weights=weights))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the rule as JSON. It holds the voters' names and the labels, but no votes."""
        save_rule(self._fitted_rule(), path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """The rule that :meth:`save` or ``voting audit --save`` wrote."""
        return cls.of(load_rule(path))

    @classmethod
    def of(cls, fitted: FittedRule, seed: int = 0) -> Self:
        """One that is fitted already. Fitting it again learns the same kind of rule.

        :meta private:
        """
        known = fitted.known
        is_used = known.voter_index != MISSING
        voters = None if is_used.all() else known.voters[is_used].tolist()
        combiner = cls(fitted.rule.name, fitted.metric, voters, seed)
        combiner._adopt(fitted)
        return combiner

    def _adopt(self, fitted: FittedRule) -> None:
        self._fitted = fitted
        self.rule_ = fitted.rule.name
        self.classes_ = fitted.known.labels
        self._names = fitted.known.voters.tolist()
        self.n_features_in_ = len(self._names)
        self.__dict__.pop("feature_names_in_", None)
        if self._names != list(range(len(self._names))):
            self.feature_names_in_ = np.fromiter(self._names, object)

    def _fitted_rule(self) -> FittedRule:
        if not hasattr(self, "_fitted"):
            raise NotFittedError("This Combiner is not fitted yet. Call fit, or Combiner.load.")
        return self._fitted

    def _quick_tally(self, votes: Source) -> Tally | None:
        """A table of just the rule's own voters needs no reading."""
        if type(votes) is np.ndarray:
            is_plain = votes.ndim == 2 and votes.shape[1] == len(self._names)
        else:
            is_plain = (
                is_pandas(votes) and votes.ndim == 2 and votes.columns.tolist() == self._names
            )
        return self._fitted.tally_grid(as_grid(votes)) if is_plain else None

    def _read(self, votes: Source, caller: str) -> Votes:
        """An array of labels has no room for a note, so what `decide` would note is refused."""
        fitted = self._fitted
        table = fitted.read(plain_features(votes), {}, Caller(caller, decides=True))
        if table.origin.form == "single":
            raise InputError("Reshape your data to items x voters. For one item, pass [votes].")
        n_voters = len(table.voters)
        is_its_jury = fitted.rule.name in ("single", "sub-jury")
        is_its_jury &= n_voters == np.count_nonzero(fitted.weights)
        if table.origin.form == "array" and n_voters != len(self._names) and not is_its_jury:
            raise InputError(
                f"X has {n_voters} features, but Combiner is expecting {len(self._names)} features "
                "as input. Give an absent voter a column of None, or call decide, or fit it again "
                "on the voters that you have."
            )
        return table

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.categorical = True
        tags.input_tags.string = True
        tags.target_tags.required = False
        tags.classifier_tags.poor_score = True  # On features that are not votes.
        return tags
