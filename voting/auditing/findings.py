"""What an audit measures, before any advice is drawn from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.auditing.comparison import FEWEST_ITEMS, Comparison, choose, compare
from voting.auditing.deciding import seated
from voting.auditing.independence import independent_accuracy
from voting.auditing.pairs import agreement, error_pairs
from voting.auditing.sample import key_is_typical, option_counts, shares_labels, shuffled
from voting.auditing.scoring import worth_of
from voting.auditing.voters import guessing, interchangeable, mark, near_chance
from voting.reading.names import listed
from voting.votes.ballots import MOST_CELLS, Ballots
from voting.votes.dawid_skene import Estimate, dawid_skene, model_cells
from voting.votes.decision import Decision
from voting.votes.labels import MISSING
from voting.votes.rules import majority_vote
from voting.votes.table import Votes

_MOST_CLASSES = 100  # Past this, a parameter for every pair of labels is too many to learn.


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Findings:
    """The measurements. `Report` describes those that are public."""

    table: Votes
    sample: Votes  # The keyed items that were compared.
    seats: np.ndarray  # Where each of the table's voters stands in a learnt rule.
    classes: bool  # Whether rules may learn about each label.
    crowd: bool  # Whether the usual voter sees under half of the items.
    interchangeable: bool
    metric: str
    items: int
    voters: int
    votes: int
    coverage: float
    agreement: float | None
    chance_agreement: float
    voter_table: Any
    majority: Decision
    dawid_skene: Estimate | None
    remarks: list[str]
    no_better_than_chance: list
    keyed_items: int = 0
    majority_accuracy: float | None = None
    mean_voter_accuracy: float | None = None
    best_voter_accuracy: float | None = None
    best_voter: Any = None
    independent_accuracy: float | None = None
    dawid_skene_accuracy: float | None = None
    guess_accuracy: float | None = None
    error_correlation: float | None = None
    pairs: Any = None
    trial: Comparison | None = None
    best_rule: str = "all"


def measure(table: Votes, seed: int, metric: str) -> Findings:
    """Everything that the votes show, and the key if there is one."""
    items, n, remarks = len(table.items), len(table.voters), []
    cast = np.bincount(table.voter, minlength=n)
    each_agrees, agree, by_chance = agreement(table)
    columns = {"votes": cast, "coverage": cast / items, "agreement": each_agrees}
    majority, fit = majority_vote(table), None
    if fits := model_cells(table) <= MOST_CELLS:
        fit = dawid_skene(table)
        columns["estimated_accuracy"] = np.where(cast > 0, fit.reliability, np.nan)
    else:
        remarks.append(f"Dawid-Skene was skipped: {len(table.labels):,} labels are too many.")

    mixed, places = shuffled(table, seed)
    keyed = None if mixed.key is None else np.flatnonzero(mixed.key != MISSING)
    sample = mixed if keyed is None else mixed.on(keyed)
    if not len(sample.item):
        raise ValueError("gold answers only items on which nobody voted. Check the items' ids.")
    crowd = bool(np.median(cast[cast > 0]) < majority.coverage * items / 2)
    alike = not crowd and len(sample.items) >= FEWEST_ITEMS and interchangeable(mixed)
    classes = fits and shares_labels(table) and 1 < len(table.labels) <= _MOST_CLASSES
    seats = np.zeros(n, int) if alike else np.argsort(places)

    found: dict[str, Any] = {"no_better_than_chance": []}
    if (key := table.key) is not None:
        worth = worth_of(key, metric)
        marks = mark(table, worth)
        columns = marks | columns
        for name, decision in [("majority", majority), ("dawid_skene", fit)]:
            found[f"{name}_accuracy"] = decision and _score(decision, table, worth)
        found |= _of_the_jury(sample, marks["accuracy"][places], metric)
        found["keyed_items"] = keyed_items = int(np.count_nonzero(worth))
        if not alike:
            found |= _of_each_voter(table, marks, places)
        perfect = (marks["accuracy"] == 1) & (marks["marked"] >= max(keyed_items, 30))
        if perfect.any():
            names = listed(table.voters[perfect].tolist(), 4)
            remarks.append(f"Right on every item, so perhaps a copy of the key: {names}.")
        if len(sample.items) < keyed_items:
            remarks.append(
                f"The comparison, the pairs and the prediction use {len(sample.items):,} of the "
                "items, drawn at random. Learnt from all of them, a rule may do better."
            )
        if keyed_items >= FEWEST_ITEMS:
            ballots = Ballots(seated(mixed, seats[places], seats), classes)
            options, typical = option_counts(mixed).mean(), not classes or key_is_typical(ballots)
            if not typical:
                remarks.append(
                    "The keyed items have a different mix of labels from the rest, so the scores "
                    "may not carry over. No stack was tried, since it would learn that mix."
                )
            found["trial"] = trial = compare(ballots, metric, options, alike, may_stack=typical)
            found["best_rule"] = choose(trial, ballots, crowd)
    return Findings(
        table=table,
        sample=sample,
        seats=seats,
        classes=classes,
        crowd=crowd,
        interchangeable=alike,
        metric=metric,
        items=items,
        voters=n,
        votes=len(table.item),
        coverage=majority.coverage,
        agreement=agree,
        chance_agreement=by_chance,
        voter_table=pd.DataFrame(columns, index=table.voters),
        majority=majority,
        dawid_skene=fit,
        remarks=remarks,
        **found,
    )


def _score(decision: Decision, table: Votes, worth: np.ndarray) -> float:
    assert table.key is not None
    # Dawid-Skene knows only the labels that were voted for, so its codes may differ.
    code = {label: place for place, label in enumerate(decision.labels.tolist())}
    codes = np.array([code.get(label, len(code)) for label in table.labels.tolist()])
    return float(np.average(decision.credit(codes[table.key])[worth > 0], weights=worth[worth > 0]))


def _of_the_jury(sample: Votes, accuracy: np.ndarray, metric: str) -> dict[str, Any]:
    assert sample.key is not None
    pairs = error_pairs(sample)
    known, correlation = pairs.dropna(subset="correlation"), None
    if (known["shared"] >= FEWEST_ITEMS).any():  # Otherwise it is noise.
        correlation = float(np.average(known["correlation"], weights=known["shared"]))
    return {
        "mean_voter_accuracy": float(np.nanmean(accuracy)),
        "independent_accuracy": independent_accuracy(sample, accuracy),
        "guess_accuracy": guessing(sample, worth_of(sample.key, metric)),
        "pairs": pairs,
        "error_correlation": correlation,
    }


def _of_each_voter(table: Votes, marks: dict, places: np.ndarray) -> dict[str, Any]:
    best = places[np.nanargmax(marks["low"][places].round(9))]
    weakest = places[np.argsort((marks["high"] - marks["chance"])[places].round(9), kind="stable")]
    return {
        "best_voter": table.voters[[best]].item(),
        "best_voter_accuracy": float(marks["accuracy"][best]),
        "no_better_than_chance": table.voters[weakest[near_chance(marks)[weakest]]].tolist(),
    }
