"""From findings to advice: the best rule to use now and, separately, how sure its gain is."""

from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.auditing.comparison import FEWEST_ITEMS, Comparison
from voting.auditing.deciding import Decider, seated, track_record
from voting.auditing.findings import Findings
from voting.auditing.rules import RULE_NAMES, Learner, Rule
from voting.auditing.sample import option_counts, shares_labels
from voting.auditing.scoring import Gain, Z, ratio
from voting.auditing.voters import diluting
from voting.votes.ballots import Ballots
from voting.votes.how_many import stopping_curve, vote_curve

NEGLIGIBLE = 0.02  # Rules known to be this close are as good as each other.
AS_WELL = 0.01  # A smaller jury does as well if it loses no more than this.
_AT_WORST = 0.05  # And if this is ruled out, since on few items some size is sure to be lucky.
MOST_TAKEN = 40  # The most votes that a stopping rule takes, as in `sequential_vote`.
_CURVE_ITEMS = 2_000
_NEAR_GUESSING = 0.1  # Of the way from guessing to being always right.
_POWER = 0.84  # The normal quantile for finding a true gain four times in five.


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Advice(Findings):
    """The findings, with what to do about them. `Report` describes the fields that are public."""

    verdict: str
    choice: str
    decider: Decider
    diluters: list
    smaller_jury: list
    flipped: bool = False  # Whether the whole jury is on the wrong side of the key.
    gains: Any = None
    comparison: Any = None
    curve: Any = None
    recall: Any = None
    vote_curve: Any = None
    stopping_curve: Any = None
    items_needed: int | None = None
    reversed_accuracy: float | None = None

    @property
    def alone(self) -> str:
        """The row of `gains` that stands for not voting at all."""
        return _alone(self)

    @property
    def weights(self) -> Any:
        """Each voter's weight, as a Series for :func:`majority_vote`.

        Rules that know the classes or use probabilities are more than weights, and these only
        come close to them. :meth:`decide` applies any rule exactly.
        """
        return self.voter_table.reindex(columns=["weight"], fill_value=1.0)["weight"]

    @property
    def jury(self) -> list:
        """The voters who have a say under the choice."""
        return _names(self, self.weights != 0)


def advise(found: Findings) -> Advice:
    """Say which rule to use, and what the items show about it."""
    if (trial := found.trial) is None:
        verdict = "too few items" if found.keyed_items else "no key"
        everyone = Rule.counting(np.ones(found.seats.max() + 2))
        return Advice(
            **vars(found),
            verdict=verdict,
            choice="all",
            decider=Decider(everyone, found.seats, found.classes),
            diluters=[],
            smaller_jury=[],
            items_needed=FEWEST_ITEMS if found.keyed_items else None,
        )

    choice = found.best_rule
    gains = _gains(found, trial, choice)
    verdict = _verdict(found, gains)
    informed = gains["guessing"].low > 0
    may_reverse = "reversed" in trial.credit
    flipped = may_reverse and not informed and _over_guessing(found, trial, "reversed").low > 0
    # Against a key that may be flipped, or with voters who know nothing, there is nothing to learn.
    useless = verdict == "no gain" and not informed and gains["majority"].low <= 0
    if flipped or useless or found.agreement is None:
        choice, verdict, gains = "all", "no gain", _gains(found, trial, "all")

    rule = _learnt_from_everything(found, trial, choice)
    weights = rule.weights[found.seats]
    record = track_record(trial.lead[choice], trial.credit[choice])
    curve = {size: trial.score(credit) for size, credit in trial.juries.items()}
    curve[found.voters] = trial.score(trial.credit["all"])
    useful = informed and not flipped and not found.interchangeable
    return Advice(
        **vars(found)
        | {"voter_table": found.voter_table.assign(weight=weights if weights.any() else 1.0)},
        verdict=verdict,
        choice=choice,
        decider=Decider(rule, found.seats, found.classes, record),
        diluters=_diluters(found, trial) if useful else [],
        smaller_jury=_smaller_jury(found, trial, choice) if useful else [],
        flipped=flipped,
        gains=_frame({over: astuple(gain) for over, gain in gains.items()}, "over"),
        comparison=_comparison(found, trial),
        curve=None
        if found.interchangeable
        else pd.Series(curve, name="accuracy").rename_axis("voters"),
        recall=_recall(found, trial, choice),
        items_needed=_items_needed(found, gains, choice, verdict),
        reversed_accuracy=_reversal(found, trial, choice) if may_reverse else None,
        **(_fewer_votes(found) if informed else {}),
    )


def _alone(found: Findings) -> str:
    """No one voter of a crowd answers every item, and no one sample is better than the next."""
    return "one vote" if found.crowd or found.interchangeable else "best voter"


def _over_guessing(found: Findings, trial: Comparison, rule: str) -> Gain:
    # A guess is taken at its mean score: which items it happens to win would only add noise.
    voted = np.bincount(found.sample.item, minlength=len(trial.worth)) > 0
    return Gain.of(trial.credit[rule], voted * (found.guess_accuracy or 0), trial.worth)


def _gains(found: Findings, trial: Comparison, rule: str) -> dict[str, Gain]:
    itself = {"all": "majority", "single": "best voter"}.get(rule)
    gains = {
        name: Gain(0, 0, 0) if name == itself else trial.gain(rule, over)
        for name, over in [("majority", "all"), *((x, x) for x in ("best voter", "one vote"))]
        if over in trial.credit
    }
    return gains | {"guessing": _over_guessing(found, trial, rule)}


def _verdict(found: Findings, gains: dict[str, Gain]) -> str:
    if found.agreement is None:
        return "no gain"
    if gains["guessing"].low <= 0:
        useless = gains["guessing"].high < _NEAR_GUESSING * (1 - (found.guess_accuracy or 0))
        return "no gain" if useless else "too few items"
    rivals = gains["majority"], gains[_alone(found)]
    if any(gain.low > 0 for gain in rivals):
        return "gain"
    return "no gain" if all(gain.high < NEGLIGIBLE for gain in rivals) else "too few items"


def _items_needed(found: Findings, gains: dict[str, Gain], choice: str, verdict: str) -> int | None:
    """About how many keyed items would show the open gain, if it is as large as it looks."""
    rival = gains[_alone(found) if choice == "all" else "majority"]
    unsure = [gain for gain in (gains["guessing"], rival) if gain.low <= 0 < gain.high]
    if verdict == "no gain" or not unsure or unsure[0].high < NEGLIGIBLE:
        return None
    gain, items = unsure[0], len(found.sample.items)
    spread = max(gain.high - gain.mean, gain.mean - gain.low) * (Z + _POWER) / Z
    needed = items * max(1.5, (spread / max(gain.mean, NEGLIGIBLE)) ** 2)
    step = 10 ** int(np.log10(needed / 2))
    return int(np.ceil(needed / step) * step)


def _learnt_from_everything(found: Findings, trial: Comparison, choice: str) -> Rule:
    """The chosen rule, learnt again from the whole table if the comparison saw only a sample."""
    table = found.table
    assert table.key is not None
    if trial.items == found.items or choice in ("single", "all", "sub-jury", "soft"):
        return trial.rules[choice]
    ballots = Ballots(seated(table, found.seats, found.seats), found.classes)
    assert ballots.votes.key is not None
    options = option_counts(table).mean()
    return Learner(ballots, ballots.votes.key, found.metric, options).learn(choice)


def _comparison(found: Findings, trial: Comparison) -> Any:
    rows = {}
    for rule in sorted(RULE_NAMES, key=lambda rule: rule != "all"):
        if rule in trial.rules:
            size = np.count_nonzero(trial.rules[rule].weights[found.seats])
            gain = Gain(0, 0, 0) if rule == "all" else trial.gain(rule, "all")
            rows[rule] = size, trial.score(trial.credit[rule]), *astuple(gain), trial.loss[rule]
        elif rule == "single":  # One sample is as good as another, so take one at random.
            gain = trial.gain("one vote", "all")
            rows[rule] = 1, trial.score(trial.credit["one vote"]), *astuple(gain), np.nan
    return _frame(rows, "rule", ("voters", "accuracy", "gain", "low", "high", "log_loss"))


def _recall(found: Findings, trial: Comparison, choice: str) -> Any:
    """The share of each class's items that the majority and the choice get right."""
    if not shares_labels(found.table):
        return None
    key, labels = found.sample.key, found.sample.labels
    assert key is not None
    items = np.bincount(key, minlength=len(labels))
    recall = {
        name: ratio(np.bincount(key, trial.credit[rule], len(labels)), items)
        for name, rule in [("majority", "all"), ("choice", choice)]
    }
    return pd.DataFrame({"items": items, **recall}, pd.Index(labels, name="label"))[items > 0]


def _diluters(found: Findings, trial: Comparison) -> list:
    """Dilution is shown only when leaving voters out is itself a gain."""
    smaller = [x for x in ("sub-jury", "single") if x in trial.rules and not found.crowd]
    shown = [rule for rule in smaller if trial.gain(rule, "all").low > 0]
    if not shown:
        return []
    rule = found.best_rule if found.best_rule in shown else shown[0]
    marks = {name: found.voter_table[name].to_numpy() for name in ("accuracy", "marked")}
    return _names(found, diluting(marks, trial.rules[rule].weights[found.seats] > 0))


def _smaller_jury(found: Findings, trial: Comparison, choice: str) -> list:
    """The fewest of the best voters, if under two thirds of the jury, who do as well alone."""
    table = found.table
    used = np.count_nonzero(trial.rules[choice].weights[found.seats])
    for size, credit in trial.juries.items():
        loss = Gain.of(trial.credit[choice], credit, trial.worth)
        if size < 2 * used / 3 and round(loss.mean, 9) <= AS_WELL and loss.high < _AT_WORST:
            kept = trial.rank[found.seats] < size
            answered = np.count_nonzero(np.bincount(table.item[kept[table.voter]]))
            if answered >= (1 - AS_WELL) * found.coverage * found.items:
                return _names(found, kept)
    return []


def _fewer_votes(found: Findings) -> dict[str, Any]:
    """What fewer votes on each item would score, where it hardly matters whose they are."""
    if not (found.crowd or found.interchangeable) or found.agreement is None:
        return {}
    sample = found.sample
    if len(sample.labels) > 6:  # Few labels make few distinct tallies, however many the items.
        sample = sample.on(np.arange(min(len(sample.items), _CURVE_ITEMS)))
    fixed = vote_curve(sample)
    if len(fixed) == 1:
        return {}
    return {"vote_curve": fixed, "stopping_curve": stopping_curve(sample, most=MOST_TAKEN)}


def _reversal(found: Findings, trial: Comparison, choice: str) -> float | None:
    """What reading voters backwards would score, if it gains and that is more than luck."""
    gain, voters = trial.gain("reversed", choice), found.voter_table
    contrary = (voters["high"] < voters["chance"]).any()
    gains = gain.low > 0 or (contrary and gain.mean > 0)
    return trial.score(trial.credit["reversed"]) if gains else None


def _names(found: Findings, which: Any) -> list:
    return sorted(found.table.voters[np.asarray(which)].tolist(), key=str)


def _frame(rows: dict, index: str, columns: tuple = ("gain", "low", "high")) -> Any:
    return pd.DataFrame(list(rows.values()), pd.Index(rows, name=index), list(columns))
