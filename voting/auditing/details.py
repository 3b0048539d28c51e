"""The findings behind the advice, as sentences and tables for the terminal and the page alike."""

from __future__ import annotations

import numpy as np

from voting.auditing import advice
from voting.auditing.findings import Findings
from voting.auditing.summary import Interface, summary
from voting.auditing.wording import (
    Rows,
    aligned,
    counted,
    interval,
    lines_of,
    named,
    percent,
    points,
    two_digit_percent,
)
from voting.combining.rule import RULE_NAMES
from voting.errors import listed

SENDING_BACK = (
    "The items to check are no random sample, so keep their answers out of the key. Correct the "
    "labels with them, or give them to voting decide as --gold."
)
_MOST_ROWS = 10
_MOST_NAMED = 20
_CORRELATION_DECIMALS = 10


def details(findings: Findings, interface: Interface) -> str:
    """The whole summary, and then the rest."""
    tables = [
        figures(findings),
        rules(findings),
        classes(findings),
        harm(findings),
        doubtful_items(findings),
    ]
    blocks = [summary(findings, interface, most_lines=None)]
    blocks += ["\n".join(aligned(rows[: _MOST_ROWS + 1])) for rows in tables if len(rows) > 1]
    sentences = [
        gains(findings),
        juries(findings),
        how_many(findings),
        reversal(findings),
        weak(findings),
        dilution(findings),
        shared_errors(findings),
        estimates(findings),
        SENDING_BACK if len(findings.items_to_check) else "",
        *(text for text in remarks(findings) if text != advice.caution(findings)),
    ]
    if any(len(rows) > _MOST_ROWS + 1 for rows in tables):
        sentences.append(f"Tables stop at {_MOST_ROWS} rows here. {interface.everything} has more.")
    blocks.append("\n".join(line for text in sentences for line in lines_of(text)))
    return "\n\n".join(blocks)


def remarks(findings: Findings) -> list[str]:
    """What the reader of the figures should know about how they were made."""
    texts = [advice.caution(findings)] if findings.jury.has_runs else []
    if findings.dawid_skene is None:
        n_labels = len(findings.table.labels)
        texts.append(f"Dawid-Skene was skipped: {n_labels:,} labels are too many.")
    if copies := advice.copies_of_the_key(findings, listed):
        texts.append(copies)
    if findings.comparison and len(findings.comparison.credit) < findings.jury.keyed_items:
        texts.append(
            f"The comparison, the pairs and the prediction use {len(findings.comparison.credit):,} "
            "of the items, drawn at random. Learnt from all of them, a rule may do better."
        )
    if findings.training.key_fault:
        texts.append(advice.caution(findings))
    return texts


def metric_name(findings: Findings) -> str:
    return "Mean recall" if findings.training.metric == "balanced" else "Accuracy"


def figures(findings: Findings) -> Rows:
    """How the voters and the plain vote do against the key or, with none, how far they agree."""
    scores = findings.key_scores
    if scores is None:
        return [
            ("Agreement", "Share"),
            ("Two votes on one item agree", percent(findings.agreement.overall)),
            ("They would by chance", percent(findings.agreement.by_chance)),
            ("Items on which the majority is tied", percent(findings.majority.tied.mean())),
        ]
    rows: dict[str, float | None] = {"Mean voter": scores.mean_voter_accuracy}
    if not findings.jury.interchangeable:
        marked = int(findings.voter_table.loc[[scores.best_voter], "marked"].max())
        name = f"Best voter, {named([scores.best_voter])}, on {counted(marked, 'vote')}"
        rows[name] = scores.best_voter_accuracy
    rows["Majority"] = scores.accuracy_of(findings.majority)
    rows["Majority if errors were independent"] = scores.independent_accuracy
    if findings.dawid_skene is not None:
        rows["Dawid-Skene, fitted without the key"] = scores.accuracy_of(findings.dawid_skene)
    shown = [(name, percent(value)) for name, value in rows.items()]
    return [("Against the key", metric_name(findings)), *shown]


def rule_name(findings: Findings, rule: str) -> str:
    comparison = findings.comparison
    if comparison is not None and rule == "single" and comparison.alone == "one vote":
        return "One vote at random"
    name = RULE_NAMES[rule].capitalize()
    if comparison is not None and rule == "sub-jury":
        return f"{name} of {comparison.comparison.at[rule, 'voters']:,}"
    return name


def rules(findings: Findings) -> Rows:
    if findings.comparison is None:
        return []
    rows: Rows = [("On held-out items", metric_name(findings), "Gain (99% interval)", "Log loss")]
    for row in findings.comparison.comparison.itertuples():
        ends = f"{points(row.low):+z.1f} to {points(row.high):+z.1f}"
        gain = "" if row.Index == "all" else f"{points(row.gain):+z.1f} ({ends})"
        loss = "" if np.isnan(row.log_loss) else f"{row.log_loss:.2f}"
        rows.append((rule_name(findings, row.Index), percent(row.accuracy), gain, loss))
    return rows


def classes(findings: Findings) -> Rows:
    """Recall by class, the lowest first."""
    recall = findings.comparison.recall if findings.comparison else None
    if recall is None:
        return []
    rows: Rows = [("Recall of the class", "Items", "Majority", "This rule")]
    for row in recall.sort_values("choice", kind="stable").itertuples():
        rows.append((row.Index, f"{row.items:,}", percent(row.majority), percent(row.choice)))
    return [row[:-1] for row in rows] if findings.training.choice == "all" else rows


def harm(findings: Findings) -> Rows:
    wrong = "Seem wrong" if findings.harm_is_estimated else "Wrong"
    rows: Rows = [("Voters to check", "Votes", wrong, "Share of all", "More than others")]
    for row in findings.voters_to_check.itertuples():
        share = two_digit_percent(row.share_of_wrong)
        rows.append((row.Index, f"{row.votes:,}", f"{row.wrong:,}", share, f"{row.excess:,.0f}"))
    return rows


def doubtful_items(findings: Findings, most: int = _MOST_ROWS + 1) -> Rows:
    rows: Rows = [("Items to check", "Label", "Confidence", "Votes")]
    for row in findings.items_to_check.head(most).itertuples():
        label = row.label if row.votes else ""
        rows.append((row.Index, label, percent(row.confidence, 0), row.votes))
    return rows


def gains(findings: Findings) -> str:
    """The choice against not voting, which the table of rules does not show."""
    comparison = findings.comparison
    if comparison is None:
        return ""
    if findings.training.choice == "single":
        return (
            "One voter alone is chosen afresh for each held-out part of the items, so may score "
            "less than the best voter does in hindsight."
        )
    gain = comparison.gain_over[comparison.alone]
    rival = "one vote alone" if comparison.alone == "one vote" else "the best voter in hindsight"
    return (
        f"The rule's edge over {rival} is {points(gain.mean):z.1f} points "
        f"(99% interval {points(gain.low):z.1f} to {points(gain.high):z.1f})."
    )


def juries(findings: Findings) -> str:
    """Each small jury that the summary mentions, in full."""
    texts = []
    if findings.training.choice == "sub-jury":
        members = advice.jury(findings)
        texts.append(f"The sub-jury is {listed(members, len(members))}.")
    if findings.comparison and (smaller := findings.comparison.smaller_jury):
        texts.append(f"A jury of just {listed(smaller, len(smaller))} does about as well.")
    for panel in [] if findings.panels is None else findings.panels.itertuples():
        names = listed(panel.voters, len(panel.voters))
        texts.append(f"The panel that costs {panel.cost:,.6g} is {names}.")
    return " ".join(texts)


def how_many(findings: Findings) -> str:
    text = advice.how_many(findings)
    if findings.how_many is None or findings.how_many.lead is None:
        return text
    return (
        f"{text} In Python, voting.sequential_vote does that, with lead={findings.how_many.lead}."
    )


def reversal(findings: Findings) -> str:
    """What reading some votes backwards would score, and why that is not advised."""
    accuracy = findings.comparison.reversed_accuracy if findings.comparison else None
    if accuracy is None:
        return ""
    text = f"Reading some votes backwards would score {percent(accuracy)}"
    if findings.training.flipped:
        return f"{text}."
    return (
        f"{text}, but would fail wherever those voters are right. Look for swapped labels, in "
        "their votes or in the key, or for items that mislead them."
    )


def weak(findings: Findings) -> str:
    """The voters who are no better than chance, weakest first."""
    if findings.key_scores is None or not findings.key_scores.no_better_than_chance:
        return ""
    weakest, *others = findings.key_scores.no_better_than_chance
    row = next(findings.voter_table.loc[[weakest]].itertuples())
    text = (
        f"No better than chance: '{row.Index}', at {percent(row.accuracy)} of "
        f"{counted(row.marked, 'vote')} "
        f"(99% interval {interval(row.low, row.high)}; chance {row.chance:.0%})"
    )
    return f"{text}, and {listed(others, _MOST_NAMED)}." if others else f"{text}."


def dilution(findings: Findings) -> str:
    if findings.comparison is None or not findings.comparison.diluters:
        return ""
    accuracy = findings.voter_table["accuracy"].to_dict()
    weakest_first = sorted(findings.comparison.diluters, key=lambda name: accuracy[name])
    return f"Diluting the majority, weakest first: {listed(weakest_first, _MOST_NAMED)}."


def shared_errors(findings: Findings) -> str:
    """How many pairs of voters err together."""
    scores = findings.key_scores
    if scores is None:
        return ""
    pairs = scores.pairs
    mean = ""
    if scores.error_correlation is not None:
        correlation = round(scores.error_correlation, _CORRELATION_DECIMALS)
        mean = f"; the mean error correlation is {correlation:z.2f}"
    n_clear = pairs["clear"].sum()
    if not n_clear:
        return f"No pair of voters is shown to err together more often than chance{mean}."
    text = (
        f"{n_clear:,} of {len(pairs):,} pairs of voters err together more often than chance{mean}."
    )
    if not findings.jury.interchangeable:
        clearest = next(pairs.itertuples())
        text += f" The clearest is '{clearest.first}' and '{clearest.second}'."
    return text


def estimates(findings: Findings) -> str:
    """With no key to go by: how far the labels depart from the majority's, and on what grounds."""
    consensus = findings.training.consensus
    if findings.comparison is not None or consensus is None:
        return ""
    labels = findings.labels.dropna(subset="majority")
    by_rule = labels.get("rule_label", labels["label"])
    changed = np.count_nonzero(by_rule.to_numpy() != labels["majority"].to_numpy())
    text = f"The rule differs from the majority on {changed:,} of the items. " if changed else ""
    if round(consensus.design_effect, 1) > 1:
        text += (
            f"The voters' shared mistakes make {consensus.design_effect:.1f} votes worth one "
            "independent vote. "
        )
    return (
        f"{text}Confidences and Dawid-Skene's figures are estimates, not measured accuracy. They "
        "take agreement for skill, so they tend to be too high."
    )
