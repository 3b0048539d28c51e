"""What to do and how well it will work, in words that need no statistics."""

from __future__ import annotations

from collections.abc import Callable, Hashable

import numpy as np

from voting.auditing.comparison import NEGLIGIBLE, Comparison
from voting.auditing.findings import Findings
from voting.auditing.how_many import MOST_VOTES_TAKEN
from voting.auditing.panels import cost_per_item
from voting.auditing.wording import Rows, counted, named, percent, points, two_digit_percent
from voting.combining.jury import FEWEST_ITEMS
from voting.combining.key_check import KEY_FAULTS

_USEFUL_KEY = 200  # So many random items measure an accuracy to within about five points.
_MOST_JURORS_NAMED = 5
_LONGEST_ROW_NAME = 48
_ENOUGH_TO_SHOW_SHARING = 50
_NEARLY_ALL = 0.98
_ACTIONS = {
    "soft": "Average the voters' probabilities",
    "weighted": "Give the more accurate voters more weight",
    "confusion": "Weigh each vote by how often its voter is right about that label",
    "stack": "Weigh each voter by what they add to the others",
    "soft stack": "Weigh each voter's probabilities by what they add to the others",
}
_BASELINES = {"best voter": "the best voter alone", "one vote": "one vote alone"}


def jury(findings: Findings) -> list[Hashable]:
    """The voters who have a say under the choice."""
    weights = findings.weights
    return sorted(weights.index[weights.to_numpy() != 0].tolist(), key=str)


def caution(findings: Findings) -> str:
    """What is wrong with the key or the items, which must be read before anything else."""
    training, table = findings.training, findings.table
    if training.key_fault:
        return (
            f"The key is not a random sample: {KEY_FAULTS[training.key_fault]}. Its answers are "
            "kept, but it would mislead a rule, so none was learnt from it."
        )
    if training.flipped:
        return (
            "Check the key: its labels may be swapped. The voters go against it more often than "
            "chance would."
        )
    if findings.jury.has_runs:
        assert table.group is not None
        return (
            f"The {len(table.items):,} items look like {table.group.max() + 1:,} runs of "
            "near-copies, so each run counts as one piece of evidence."
        )
    return ""


def what_to_do(findings: Findings) -> str:
    return f"{_use(findings)} {_to_spend_less(findings)}".strip()


def _to_spend_less(findings: Findings) -> str:
    if findings.panels is not None:
        return "To spend less, ask only one of the panels below. The rule takes their votes too."
    plan = findings.how_many
    if plan is None or findings.training.choice != "all" or findings.training.metric != "accuracy":
        return ""
    if plan.n_votes == 1 or plan.lead == 1:
        return "To spend less, take one vote an item."
    if plan.lead is not None:
        return f"To spend less, stop asking once one answer is {plan.lead} votes ahead."
    return f"To spend less, take {plan.n_votes} votes an item." if plan.n_votes else ""


def _use(findings: Findings) -> str:
    choice = findings.training.choice
    if choice == "all":
        return f"Use the plain majority. {_why_the_majority(findings)}".strip()
    if choice == "confusion" and findings.comparison is None:
        return "Trust each voter as far as the others bear them out (the 'confusion' rule)."
    if choice in _ACTIONS:
        return f"{_ACTIONS[choice]} (the {choice!r} rule)."
    members = jury(findings)
    n_voters = len(findings.table.voters)
    votes_cast = np.bincount(findings.table.voter, minlength=n_voters)
    fewest_cast = votes_cast[findings.weights.to_numpy() != 0].min()
    if fewest_cast < _NEARLY_ALL * findings.majority.coverage * len(findings.table.items):
        rest = "Where they give no answer, the others help."
    else:
        n_others = n_voters - len(members)
        rest = "Drop the other voter." if n_others == 1 else f"Drop the other {n_others:,} voters."
    if choice == "single":
        return f"Use {named(members)} alone. {rest}"
    return f"Use the majority of {_the_best(members)}. {rest}"


def _why_the_majority(findings: Findings) -> str:
    training = findings.training
    if training.flipped or findings.jury.interchangeable:
        return ""
    if findings.comparison is not None:
        return "No other rule is shown to be better."
    has_evidence = len(findings.table.items) >= _ENOUGH_TO_SHOW_SHARING
    if has_evidence and training.consensus is not None and training.consensus.shares_errors:
        return "These voters seem to share their mistakes, so agreeing is no sign of skill."
    return ""


def how_well(findings: Findings, balanced_option: str = 'metric="balanced"') -> str:
    comparison = findings.comparison
    if comparison is None:
        return _why_it_is_unknown(findings)
    if findings.training.flipped:
        return "Nobody can tell until the key is checked."
    low, high = comparison.accuracy_interval
    what = "of labels to be right"
    if findings.training.metric == "balanced":
        what = "of each class's items to be found, on average"
    score = percent(comparison.accuracy)
    if len(comparison.credit) < _USEFUL_KEY / 2:
        score = "most" if comparison.accuracy == 1 else f"about {percent(comparison.accuracy, 0)}"
    expect = (
        f"Expect {score} {what} "
        f"(very likely {percent(np.floor(points(low)) / 100, 0)} to "
        f"{percent(np.ceil(points(high)) / 100, 0)})."
    )
    parts = expect, _how_sure(findings, comparison), _neglect(findings, balanced_option)
    return " ".join(filter(None, parts))


def _why_it_is_unknown(findings: Findings) -> str:
    keyed_items = findings.jury.keyed_items
    is_short = len(findings.table.items) < 2 * _USEFUL_KEY
    some = "all the items" if is_short else f"about {_USEFUL_KEY} items drawn at random"
    if findings.training.key_fault:
        return (
            "This key cannot tell. If some of its items were drawn at random, audit again with "
            f"only those in it. If not, set it aside and make a key to {some}."
        )
    if not keyed_items:
        return f"That cannot be measured without a key. To find out, make one for {some}."
    if keyed_items >= FEWEST_ITEMS:
        return "Too few items to tell: the keyed ones are all in one group. Key some of another."
    return (
        f"Too few items to tell: the key answers {keyed_items}, and a comparison needs "
        f"{FEWEST_ITEMS}. Add the answers to {some}."
    )


def _how_sure(findings: Findings, comparison: Comparison) -> str:
    training = findings.training
    if not comparison.is_voted_on:
        return "No gain: no item has two votes, so nothing was voted on."
    needed = comparison.items_needed
    would_tell = f"; a key to about {needed:,} items would." if needed else "."
    if not comparison.beats_guessing:
        guess = f"guessing without the voters, which scores {percent(training.guess_accuracy)}"
        if comparison.verdict == "no gain":
            return f"No gain: that is no better than {guess}."
        return f"Too few items to tell whether that beats {guess}{would_tell}"

    is_majority = training.choice == "all"
    rival = _BASELINES[comparison.alone] if is_majority else "the plain majority"
    gain = comparison.gain_over[comparison.alone if is_majority else "majority"]
    if gain.low > 0:
        return f"That clearly beats {rival}, by {points(gain.mean):.1f} points."
    if gain.high < NEGLIGIBLE:
        return f"No gain on {rival}, or under {points(NEGLIGIBLE):.0f} points."
    doubt = f"Too few items to tell for sure whether that beats {rival}{would_tell}"
    if is_majority or training.choice != training.default:
        return doubt
    return f"The items with no key speak for this rule. {doubt}"


def _neglect(findings: Findings, balanced_option: str) -> str:
    comparison = findings.comparison
    if comparison is None or comparison.recall is None or comparison.neglected_class is None:
        return ""
    label = comparison.neglected_class
    row = next(comparison.recall.loc[[label]].itertuples())
    text = (
        f"But it finds only {percent(row.choice, 0)} of the items that are {named([label])}, where "
        f"the majority finds {percent(row.majority, 0)}."
    )
    if findings.training.metric == "balanced":
        return text
    return f"{text} If those matter more, use {balanced_option}."


def choices(findings: Findings) -> Rows:
    """The recommended rule and what else could be done, with what each scores and takes."""
    comparison = findings.comparison
    if comparison is None or findings.training.flipped or not comparison.is_voted_on:
        return []
    cv, choice = comparison.cv, findings.training.choice
    score = "Mean recall" if findings.training.metric == "balanced" else "Right"
    if findings.panels is not None:
        return [("Cheapest panels", score, "Cost an item"), *_panel_rows(findings)]

    keyed = findings.jury.keyed_sample
    all_votes = len(keyed.item) / len(keyed.items)
    if findings.jury.interchangeable:
        all_votes = len(keyed.voters)
    rows = []
    if choice != "all":
        n_votes = len(jury(findings)) if choice in ("single", "sub-jury") else all_votes
        rows.append(("This rule", comparison.accuracy, n_votes))
    rows.append(("The plain majority", cv.score("all"), all_votes))
    if len(comparison.smaller_jury) > 1 and comparison.curve is not None:
        size = len(comparison.smaller_jury)
        name = f"The majority of {_the_best(comparison.smaller_jury, most=0)}"
        rows.append((name, comparison.curve[size], size))
    if findings.training.metric == "accuracy":
        rows += _economies(findings)
    if comparison.alone == "one vote":
        rows.append(("One vote alone", cv.scorer.score(cv.credit_of_one_vote), 1))
    elif choice != "single":
        # Where the folds pick different voters, the score is not that of any one of them.
        picks = {rule.weights.argmax() for rule in cv.trials["single"].rules}
        best = findings.table.voters[np.isin(findings.jury.voter_index, list(picks))]
        name = f"{named(best)} alone" if len(picks) == 1 else "One voter alone"
        rows.append((name, cv.score("single"), 1))
    cells = [(name, percent(share), f"{round(n, 1):g}") for name, share, n in rows]
    return [("Your choices", score, "Votes an item"), *cells]


def _panel_rows(findings: Findings) -> Rows:
    assert findings.panels is not None
    rows: Rows = []
    for panel in findings.panels.itertuples():
        name = named(panel.voters, len(panel.voters))
        if len(panel.voters) == len(findings.table.voters):
            name = "All the voters"
        elif len(name) > _LONGEST_ROW_NAME:
            name = named(panel.voters, most=1)
        rows.append((name, percent(panel.accuracy), f"{panel.cost:,.6g}"))
    assert findings.comparison is not None and findings.prices is not None
    if jury(findings) not in findings.panels["voters"].tolist():
        cost = cost_per_item(findings.jury, findings.prices)[findings.weights != 0].sum()
        rows.append(("This rule in full", percent(findings.comparison.accuracy), f"{cost:,.6g}"))
    return rows


def _economies(findings: Findings) -> list[tuple[str, float, float]]:
    plan = findings.how_many
    rows = []
    if plan is not None and plan.n_votes not in (None, 1):
        accuracy = plan.vote_curve.at[plan.n_votes, "accuracy"]
        name = f"The majority of {plan.n_votes} votes"
        if plan.asked_per_vote > 1:
            name += ", plus any blanks"
        rows.append((name, accuracy, plan.n_votes * plan.asked_per_vote))
    if plan is not None and plan.lead not in (None, 1):
        stop = plan.stopping_curve.loc[plan.lead]
        name = f"Stop when one answer is {plan.lead} votes ahead"
        rows.append((name, stop["accuracy"], stop["votes"]))
    return rows


def how_many(findings: Findings) -> str:
    plan = findings.how_many
    if plan is None:
        return ""
    accuracy = plan.vote_curve["accuracy"]
    most_votes = accuracy.index[-1]
    is_plain = findings.training.choice == "all" and findings.training.metric == "accuracy"
    take = "Take" if is_plain else "For a plain majority, take"
    if plan.n_votes is None:
        text = f"{take} all the votes, for {percent(accuracy.iloc[-1])}. "
        text += "No smaller number is shown to do as well."
    else:
        text = f"{take} {counted(plan.n_votes, 'vote')} an item, for "
        text += f"{percent(accuracy[plan.n_votes])}. All of them give {percent(accuracy.iloc[-1])}."
    if plan.lead is None:
        return text
    stop = plan.stopping_curve.loc[plan.lead]
    cap = f", or at {MOST_VOTES_TAKEN} votes" if most_votes > MOST_VOTES_TAKEN else ""
    return (
        f"{text} Or stop when one answer is {plan.lead} ahead{cap}. That takes "
        f"{stop['votes']:.1f} votes on average, for {percent(stop['accuracy'])}."
    )


def copies_of_the_key(findings: Findings, list_names: Callable[..., str] = named) -> str:
    scores = findings.key_scores
    if scores is None or not scores.copies_of_the_key:
        return ""
    names = list_names(scores.copies_of_the_key)
    return f"Right on every item, so perhaps a copy of the key: {names}."


def whom_to_check(findings: Findings, most: int = 2) -> str:
    """In a crowd, the workers who do the most harm. In a jury, a voter who may be misread."""
    if copies := copies_of_the_key(findings):
        return copies
    comparison = findings.comparison
    if comparison is not None and comparison.reversed_accuracy and not findings.training.flipped:
        gain = comparison.reversed_accuracy - comparison.accuracy
        if gain > NEGLIGIBLE:
            return (
                "Some voters are so often wrong that reading them backwards would score "
                f"{percent(comparison.reversed_accuracy)}. Look for swapped labels."
            )
    if not findings.jury.crowd or findings.voters_to_check.empty:
        return ""
    worst = findings.voters_to_check.head(most)
    who = " and ".join(named([name]) for name in worst.index)
    cast = "seem to cast" if findings.harm_is_estimated else "cast"
    return (
        f"Review the work of {'voter' if len(worst) == 1 else 'voters'} {who}: they {cast} "
        f"{two_digit_percent(worst['share_of_wrong'].sum())} of the wrong votes."
    )


def _the_best(members: list[Hashable], most: int = _MOST_JURORS_NAMED) -> str:
    if len(members) > most:
        return f"the best {len(members):,} voters"
    return f"the best {len(members):,} ({named(members, most)})"
