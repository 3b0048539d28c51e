"""Findings and advice as sentences and rows of text, for the terminal and the page alike."""

import re
from textwrap import fill
from typing import Any

import numpy as np

from voting.auditing.advice import MOST_TAKEN, NEGLIGIBLE, Advice
from voting.auditing.rules import RULE_NAMES
from voting.reading.names import listed

ESTIMATES = (
    "Dawid-Skene's figures are estimates, not measured accuracy. It takes agreement for skill, "
    "so voters who share their errors look better than they are."
)
_NEARLY = 0.005, 0.1  # Fewer votes will do if they lose half a point, or a tenth of voting's gain.


def summary(report: Advice) -> str:
    """The report on one screen. Figures are rounded, so it is the same on any machine."""
    blocks = [
        _wrap(" ".join(advice(report)), reversal(report), " ".join(economies(report))),
        _wrap(" ".join([size(report), *report.table.notes])),
        _columns(figures(report)),
    ]
    if report.comparison is not None:
        blocks.append(_columns(rules(report)))
    findings = [estimates(report)]
    if report.keyed_items:
        findings = [recall(report), weak(report) or dilution(report), together(report)]
    lists = report.no_better_than_chance[2:], report.diluters[3:], report.smaller_jury[5:]
    if any(lists) or (report.choice == "sub-jury" and report.jury[5:]):
        findings.append("The page (--html) and the JSON (--json) give each list in full.")
    blocks.append(_wrap(*findings, *report.remarks))
    return "\n\n".join(filter(None, blocks))


def advice(report: Advice) -> tuple[str, str]:
    """What to use, and how sure its gain is."""
    if not report.keyed_items:
        return "Use the plain majority.", (
            "Without an answer key, no accuracy can be measured and no voter can be shown to help "
            "or hurt. Add the right answers to some items to learn more."
        )
    if report.agreement is None:
        return "No gain.", "No item has two votes, so nothing was voted on."
    if report.comparison is None:
        return "Use the plain majority.", (
            f"Too few items to tell more: the key answers {report.keyed_items}, and a comparison "
            f"needs {report.items_needed}."
        )
    guess = f"guessing without the voters, which scores {percent(report.guess_accuracy)}"
    if report.flipped:
        return "Check the key: its labels may be swapped.", (
            f"These voters go against it more often than chance would, and no rule that follows "
            f"them beats {guess}. Until you have checked, use the plain majority."
        )
    score = percent(report.comparison.at[report.choice, "accuracy"])
    measure = "a mean recall of " if report.metric == "balanced" else ""
    use = f"{_action(report)}, for {measure}{score} on held-out items."
    more = f" About {report.items_needed:,} keyed items would tell." if report.items_needed else ""
    if report.gains.at["guessing", "low"] > 0:
        return use, _how_sure(report, more)
    if report.verdict == "no gain":
        return (
            f"No gain: no way of voting beats {guess}.",
            f"If you must vote, {use[0].lower()}{use[1:]}",
        )
    return use, f"Too few items to tell whether that beats {guess}.{more}"


def _action(report: Advice) -> str:
    jury, blanks = report.jury, report.votes < report.voters * report.items
    skips = report.voter_table["coverage"][report.weights > 0].max() < report.coverage
    return {
        "single": f"Use {listed(jury)} " + ("first, then the next best" if skips else "alone"),
        "all": "Use the plain majority" if blanks else f"Let all {report.voters:,} voters vote",
        "sub-jury": f"Use a sub-jury of {_the_best(jury)}",
        "weighted": "Use a weighted vote",
        "soft": "Use a soft vote, the mean of the probabilities",
        "confusion": "Use confusion matrices, which weigh each vote by its label",
        "stack": "Use a stack, whose weights are fitted together",
        "soft stack": "Use a stack on the probabilities",
    }[report.choice]


def _how_sure(report: Advice, more: str) -> str:
    names = {"majority": "the majority", "best voter": "the best voter"}
    names["one vote"] = "one vote for each item"
    itself = {"all": "majority", "single": "best voter"}.get(report.choice)
    gains = report.gains.loc[[x for x in ("majority", report.alone) if x != itself]]
    clear: list[str] = []
    unclear: list[str] = []
    for place, gain in enumerate(gains.sort_values("low", key=lambda x: x <= 0).itertuples()):
        part, word = (clear, "by") if gain.low > 0 else (unclear, "is")
        part.append(f"{names[gain.Index]} {word} {points(gain, spelt_out=not place)}")
    rest = " and over ".join(unclear)
    if report.verdict == "gain":
        text = f"That clearly beats {', and '.join(clear)}."
        return text + (f" Its edge over {rest}, which could be chance.{more}" if rest else "")
    if report.verdict == "no gain":
        return f"No gain, or under {100 * NEGLIGIBLE:.0f} points: its edge over {rest}."
    return f"Too few items to tell whether that gains: its edge over {rest}.{more}"


def reversal(report: Advice) -> str:
    if report.reversed_accuracy is None:
        return ""
    text = f"Reading some votes backwards would score {percent(report.reversed_accuracy)}"
    if report.flipped:
        return f"{text}."
    return (
        f"{text}, but would fail wherever those voters are right. Look for swapped labels, in "
        "their votes or in the key, or for items that mislead them."
    )


def economies(report: Advice) -> list[str]:
    """How to do about as well with fewer voters, or with fewer votes on each item."""
    lines = [how_many(report)]
    if jury := report.smaller_jury:
        who = f"{listed(jury)} alone"
        if len(jury) > 1:
            who = f"A majority of {_the_best(jury)}"
        lines.insert(0, f"{who} does about as well, at {percent(report.curve[len(jury)])}.")
    return [line for line in lines if line]


def how_many(report: Advice) -> str:
    """The fewest votes, and the shortest lead, that keep nearly all that a plain vote gains."""
    if report.vote_curve is None:
        return ""
    fixed, stopping = report.vote_curve["accuracy"], report.stopping_curve
    slack = max(_NEARLY[0], _NEARLY[1] * (fixed.max() - fixed[1]))
    votes = (fixed >= fixed.max() - slack).idxmax()
    plain = report.choice == "all" and report.metric == "accuracy"
    text = "Take" if plain else "For a plain majority, take"
    text += f" {votes:,} vote{'s' * int(votes > 1)} an item, for {percent(fixed[votes])}"
    enough = stopping[stopping["accuracy"] >= stopping["accuracy"].max() - slack]
    cap = f" or at {MOST_TAKEN} votes" if fixed.index[-1] > MOST_TAKEN else ""
    for stop in enough[enough["votes"] < 0.9 * votes][:1].itertuples():
        text += (
            f", or stop at a lead of {stop.Index}{cap}, for {percent(stop.accuracy)} from "
            f"{stop.votes:.1f} votes on average"
        )
    ends = [f"one vote gives {percent(fixed[1])}"] * int(votes > 1)
    ends += [f"all the votes give {percent(fixed.iloc[-1])}"] * int(votes < fixed.index[-1])
    return f"{text}; {' and '.join(ends)}."


def percent(value: Any) -> str:
    # Rounding twice keeps noise in the last bit from tipping a figure such as 81.25%.
    return "n/a" if value is None or np.isnan(value) else f"{round(float(value), 10):.1%}"


def points(gain: Any, spelt_out: bool) -> str:
    """A gain in percentage points, with its interval."""
    mean, low, high = (f"{round(100 * x, 8):z.1f}" for x in (gain.gain, gain.low, gain.high))
    return f"{mean} {'points (99% interval ' if spelt_out else '('}{low} to {high})"


def size(report: Advice) -> str:
    text = (
        f"{report.votes:,} votes by {report.voters:,} voters on {report.items:,} items, "
        f"with {len(report.table.labels):,} labels."
    )
    if report.interchangeable:
        text += " Nothing tells the voters apart, so they are taken as interchangeable samples."
    if 0 < report.keyed_items < report.items:
        text += f" The key answers {report.keyed_items:,} of the items."
    if silent := round(report.items * (1 - report.coverage)):
        text += f" Nobody voted on {silent:,} of the items."
    return text


def measure_name(report: Advice) -> str:
    return "Mean recall" if report.metric == "balanced" else "Accuracy"


def figures(report: Advice) -> list[tuple[str, ...]]:
    """The headline figures, under a row of headings."""
    if not report.keyed_items:
        return [
            ("Agreement", "Share"),
            ("Two votes on one item agree", percent(report.agreement)),
            ("They would by chance", percent(report.chance_agreement)),
            ("Items on which the majority is tied", percent(report.majority.tied.mean())),
        ]
    rows = {"Mean voter": report.mean_voter_accuracy}
    if not report.interchangeable:
        marked = int(report.voter_table.loc[[report.best_voter], "marked"].max())
        name = f"Best voter, '{report.best_voter}', on {_votes(marked)}"
        rows[name] = report.best_voter_accuracy
    rows["Majority"] = report.majority_accuracy
    rows["Majority if errors were independent"] = report.independent_accuracy
    rows["Dawid-Skene, fitted without the key"] = report.dawid_skene_accuracy
    shown = [(name, percent(value)) for name, value in rows.items() if value is not None]
    return [("Against the key", measure_name(report)), *shown]


def rule_name(report: Advice, rule: str) -> str:
    if rule == "single" and report.alone == "one vote":
        return "One vote at random" if report.interchangeable else "Each item's best voter"
    size = f" of {report.comparison.at[rule, 'voters']:,}" if rule == "sub-jury" else ""
    return RULE_NAMES[rule].capitalize() + size


def rules(report: Advice) -> list[tuple[str, ...]]:
    """The comparison, under a row of headings."""
    rows: list[tuple[str, ...]] = [
        ("On held-out items", measure_name(report), "Gain (99% interval)", "Log loss")
    ]
    for row in report.comparison.itertuples():
        gain, low, high = (f"{round(100 * x, 8):+z.1f}" for x in (row.gain, row.low, row.high))
        change = "" if row.Index == "all" else f"{gain} ({low} to {high})"
        loss = "" if np.isnan(row.log_loss) else f"{row.log_loss:.2f}"
        rows.append((rule_name(report, row.Index), percent(row.accuracy), change, loss))
    return rows


def recall(report: Advice) -> str:
    if report.recall is None:
        return ""
    classes = report.recall.sort_values("choice", kind="stable")
    shown = [
        f"'{row.Index}' {percent(row.choice)}"
        + (f" (majority {percent(row.majority)})" if report.choice != "all" else "")
        for row in classes.head(2).itertuples()
    ]
    return f"{'Recall' if len(classes) <= 2 else 'Lowest recall'}: {', '.join(shown)}."


def weak(report: Advice) -> str:
    """The voters who are no better than chance, weakest first."""
    if not (names := report.no_better_than_chance):
        return ""
    first = next(report.voter_table.loc[names[:1]].itertuples())
    text = (
        f"No better than chance: '{first.Index}', at {percent(first.accuracy)} of "
        f"{_votes(first.marked)} (99% interval {interval(first)}; chance {first.chance:.0%})"
    )
    if len(names) == 1:
        return f"{text}."
    rest = listed(names[1:]) if len(names) == 2 else f"{len(names) - 1:,} more"
    return f"{text}, and {rest}."


def interval(row: Any) -> str:
    return "n/a" if np.isnan(row.low) else f"{100 * row.low:.0f} to {row.high:.0%}"


def dilution(report: Advice) -> str:
    if not report.diluters:
        return ""
    accuracy = report.voter_table["accuracy"].to_dict()
    names = listed(sorted(report.diluters, key=accuracy.__getitem__), 3)
    return f"Diluting the majority, weakest first: {names}."


def together(report: Advice) -> str:
    pairs, mean = report.pairs, ""
    if report.error_correlation is not None:
        mean = f"; the mean error correlation is {round(report.error_correlation, 10):z.2f}"
    if not pairs["clear"].any():
        return f"No pair of voters is shown to err together more often than chance{mean}."
    top = next(pairs.itertuples())
    clearest = f" The clearest is '{top.first}' and '{top.second}'."
    return (
        f"{pairs['clear'].sum():,} of {len(pairs):,} pairs of voters err together more often than "
        f"chance{mean}.{'' if report.interchangeable else clearest}"
    )


def estimates(report: Advice) -> str:
    if report.dawid_skene is None:
        return ""
    ours, theirs = (x.winner.dropna() for x in (report.majority, report.dawid_skene))
    changed = np.count_nonzero(ours.to_numpy() != theirs.to_numpy())
    return f"Dawid-Skene differs from the majority on {changed:,} of the items. {ESTIMATES}"


def printable(text: str) -> str:
    """Text without control characters, which a terminal would obey and an image cannot hold."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ufffe\uffff]", "\ufffd", text)


def _the_best(jury: list) -> str:
    return f"the best {len(jury):,}" + (f" ({listed(jury)})" if len(jury) <= 5 else " voters")


def _votes(count: int) -> str:
    return f"{count:,} vote{'' if count == 1 else 's'}"


def _wrap(*paragraphs: str) -> str:
    return "\n".join(
        fill(printable(text), 78, break_on_hyphens=False) for text in paragraphs if text
    )


def _columns(rows: list[tuple[str, ...]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
    return "\n".join(printable(line.rstrip()) for line in lines)
