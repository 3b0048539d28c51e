"""The summary says what to do, how well it will work and how, and its commands do that."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

from tests.auditing.simulation import crowd, samples, simulate
from tests.combining.juries import KINDS, jury, old_and_new
from voting import Combiner, audit, sequential_vote, stopping_curve
from voting.combining.rule import RULE_NAMES
from voting_course.cli import main


def run(line, capsys):
    assert main(shlex.split(line)[1:]) == 0
    return capsys.readouterr().out


def reports():
    votes, gold, _, _ = old_and_new("rare class", seed=0, items=1500)
    long_names = votes.add_prefix("an-organisation/a-model-with-a-long-name-2026-10-01-" * 2)
    messy = long_names.map(["No", "YES "].__getitem__).assign(note="x", other="y")
    messy.iloc[::7, 0] = "no"
    yield audit(messy, np.array(["no", "yes"])[gold], metric="accuracy")
    yield audit(messy)
    yield audit(long_names, gold, costs=[32, 16, 8, 4, 2, 1])
    yield audit(*crowd(0, items=600))
    yield audit(*samples(0))
    yield audit(votes[:5], gold[:5])


def test_the_summary_fits_a_screen_and_answers_three_questions_in_order():
    for report in reports():
        text = repr(report)
        assert len(text.splitlines()) <= 24, text
        assert max(map(len, text.splitlines())) <= 80, text
        headings = ["What to do:", "How well it will work:", "How to do it", "How the table was"]
        places = [text.index(heading) for heading in headings]
        assert places == sorted(places)
        assert report.details().count("\n") > text.count("\n")


def test_following_the_summary_labels_these_items_and_then_new_ones(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    votes, gold, new, answers = old_and_new("rare class", seed=0, items=900, new_items=1000)
    words = np.array(["ham", "spam"])
    votes = votes.map(words.take).mask(np.eye(*votes.shape) == 1, "skip")
    key = np.where(np.arange(900) % 3, words[gold], None)
    votes.assign(truth=key, fold=words[np.arange(900) % 2]).to_csv("my votes.csv", index=False)
    new.map(words.take).assign(fold="ham").drop(columns="hazel").to_csv("NEW.csv", index=False)

    options = "--key truth --ignore fold --abstain skip --metric balanced"
    first = run(f"voting audit 'my votes.csv' {options}", capsys)
    label_these, label_new = re.findall(r"voting (?:audit|decide) .*", first)
    assert run(label_these, capsys).split("How to")[0] == first.split("How to")[0]
    labels = pd.read_csv("my votes-labels.csv")
    known = labels["gold"].notna()
    assert labels["label"][known].tolist() == key[known].tolist()
    assert (labels["confidence"][known] == 1).all()
    assert labels["disagrees"].tolist() == (known & (labels["rule_label"] != key)).tolist()
    assert labels["disagrees"].any()

    assert "Labelled 1,000 items" in run(label_new, capsys)
    decided = pd.read_csv("new-labels.csv")
    assert (decided["label"] == words[answers]).groupby(answers).mean().min() > 0.85
    in_python = Combiner.load("my votes-rule.json").decide("NEW.csv")
    assert in_python.winner.tolist() == decided["label"].tolist()

    printed = run("voting decide 'my votes-rule.json' 'my votes.csv'", capsys)
    assert [line.split(",")[1] for line in printed.splitlines()[1:]] == labels["label"].tolist()
    assert main(["decide", "my votes-rule.json", "NEW.csv", "--labels", "NEW.csv"]) == 1
    assert main(["decide", "NEW.csv", "my votes-rule.json"]) == 1
    assert "NEW.csv is not a saved rule" in capsys.readouterr().err


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("items", [60, 400])
def test_no_rule_is_chosen_over_a_simpler_one_that_gains_as_surely_and_scores_as_well(kind, items):
    for seed in range(3):
        report = audit(*old_and_new(kind, seed, items)[:2])
        table = report.comparison
        simpler = list(RULE_NAMES)[: list(RULE_NAMES).index(report.choice)]
        rivals = table[table.index.isin(simpler) & ((table["low"] > 0) | (table.index == "all"))]
        assert (rivals["accuracy"] < report.accuracy).all()


def test_the_interval_holds_the_accuracy_on_new_items():
    for kind in KINDS:
        votes, gold, new, answers = old_and_new(kind, seed=5, items=80)
        report = audit(votes, gold)
        low, high = report.accuracy_interval
        assert low < report.decide(new).accuracy(answers) < high


def test_a_fall_in_a_rare_classs_recall_is_in_the_headline():
    report = audit(*jury(0, [0.75] * 3, 3000, shares=(0.9, 0.1)))
    ours, theirs = report.recall.loc[1, ["choice", "majority"]]
    assert f"only {ours:.0%} of the items that are '1'" in report.recommendation
    assert (
        f'finds {theirs:.0%}. If those matter more, use metric="balanced"' in report.recommendation
    )


def test_a_small_key_does_not_say_that_half_the_votes_will_do():
    for seed in range(8):
        plan = audit(*simulate([0.72] * 10, 80, seed)).findings.how_many
        assert plan is None or plan.n_votes is None or plan.n_votes > 6


def test_nobody_is_judged_on_a_few_votes():
    frame, gold = crowd(0, items=300)
    frame.loc[frame["task"] < 3, "label"] = (gold[frame["task"][:15]].to_numpy() + 1) % 3
    report = audit(frame, gold)
    named = [*report.no_better_than_chance, *report.voters_to_check.index]
    assert report.voter_table.loc[named, "marked"].min() >= 20


def test_blank_samples_are_paid_for_as_sequential_vote_pays_for_them():
    frame, gold = samples(0, items=40, each=12)
    frame = frame.astype(object).mask(np.random.default_rng(1).random(frame.shape) < 0.4, None)
    rng = np.random.default_rng(2)
    runs = [
        (sequential_vote(rng.permutation(row), lead=2, most=8), answer)
        for row, answer in zip(frame.to_numpy(), gold, strict=True)
        for _ in range(60)
    ]
    curve = stopping_curve(frame, gold, most=8, count_blanks=True)
    assert curve.at[2, "votes"] == pytest.approx(np.mean([x.taken for x, _ in runs]), abs=0.1)
    credit = [x.accuracy([answer]) for x, answer in runs]
    assert curve.at[2, "accuracy"] == pytest.approx(np.mean(credit), abs=0.025)
    assert audit(frame, gold).stopping_curve.at[1, "votes"] > 1.4


@pytest.mark.parametrize("labels", [2, 12])
def test_one_table_gives_one_result_in_any_form(labels, tmp_path):
    votes, gold = jury(0, [0.8, 0.7, 0.6, 0.5, 0.5], 300, shares=[1 / labels] * labels)
    frame = votes.assign(gold=gold)
    frame.to_csv(tmp_path / "plain.csv", index=False)
    frame.sample(frac=1, random_state=0).add_prefix("q", axis=0).to_csv(tmp_path / "ids.csv")
    expected = audit(votes, gold).comparison
    for table in (frame.map("class {}".format), tmp_path / "plain.csv", tmp_path / "ids.csv"):
        pd.testing.assert_frame_equal(audit(table).comparison, expected, atol=1e-3)


@pytest.mark.parametrize("has_key", [True, False])
def test_workers_are_ranked_by_harm_and_not_by_accuracy(has_key):
    frame, gold = crowd(0, items=1500, labels=2)
    rng = np.random.default_rng(0)
    extra = [
        pd.DataFrame({"task": range(n), "worker": name, "label": gold[:n] ^ (rng.random(n) < p)})
        for name, n, p in [("busy", 1500, 0.42), ("awful", 40, 0.9)]
    ]
    report = audit(pd.concat([frame, *extra], ignore_index=True), gold if has_key else None)
    assert report.voters_to_check.index[0] == "busy"
    assert "awful" in report.voters_to_check.index
    assert "the work of voters 'busy'" in " ".join(repr(report).split())


def test_the_items_to_send_back_hold_most_of_the_mistakes():
    frame, gold = crowd(0, items=1500)
    report = audit(frame, gold[:300])
    first = report.items_to_check.head(240)
    is_wrong = report.decided()["label"].to_numpy() != gold.to_numpy()
    assert first.index.min() >= 300
    assert is_wrong[first.index].sum() > is_wrong.sum() / 2


def test_the_cheapest_panels_score_on_new_items_what_was_promised(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    votes, gold = jury(0, [0.93, 0.75, 0.75, 0.75, 0.55], 8000)
    costs = dict(zip(votes, [20, 1, 1.5, 2, 0.5], strict=True))
    report = audit(votes[:2000], gold[:2000], costs=costs)
    panels = report.panels
    assert ["birch", "cedar", "elm"] in panels["voters"].tolist()
    assert panels["cost"].tolist() == sorted(sum(map(costs.get, x)) for x in panels["voters"])
    assert panels["accuracy"].is_monotonic_increasing
    for panel in panels.itertuples():
        assert (
            panel.low < report.decide(votes[2000:][panel.voters]).accuracy(gold[2000:]) < panel.high
        )

    votes.assign(gold=gold)[:2000].to_csv("votes.csv", index=False)
    pd.Series(costs).rename(str.upper).to_csv("costs.csv", sep=";", decimal=",", header=False)
    typed = " ".join(f"{name}={price}" for name, price in costs.items())
    for given in (typed, "costs.csv"):
        printed = run(f"voting audit votes.csv --costs {given} --json", capsys)
        assert json.loads(printed)["panels"] == report.to_dict()["panels"]
    assert "This rule in full" in repr(report) or report.jury in panels["voters"].tolist()
    assert main(["audit", "votes.csv", "--costs", "ash=1"]) == 1
    assert "no price for 'birch'" in capsys.readouterr().err


def test_a_workers_small_share_of_the_wrong_votes_is_not_called_nothing():
    frame, gold = crowd(0, items=20_000, labels=2)
    is_wrong = np.random.default_rng(0).random(len(frame)) < 0.3  # So that no one else stands out.
    frame["label"] = np.asarray(gold)[frame["task"]] ^ is_wrong
    awful = pd.DataFrame({"task": range(60), "worker": "awful", "label": 1 - gold[:60]})
    everyone = pd.concat([frame, awful], ignore_index=True)
    report = audit(everyone, gold)
    share = 60 / np.sum(everyone["label"] != np.asarray(gold)[everyone["task"]])
    assert share < 0.005
    assert f"they cast {100 * share:.2g}% of the wrong votes" in " ".join(repr(report).split())


def test_a_copy_of_the_key_is_named_in_the_summary_and_in_the_details():
    votes, gold = simulate([0.7] * 4, 300)
    report = audit(pd.DataFrame(votes, columns=list("abcd")).assign(e=gold), gold)
    for text in (repr(report), str(report.details())):
        assert "perhaps a copy of the key: 'e'." in " ".join(text.split())


def test_the_details_give_the_whole_name_of_a_copy_of_the_key():
    votes, gold = simulate([0.7] * 4, 300)
    name = "a-model-whose-name-is-too-long-for-the-summary"
    report = audit(pd.DataFrame(votes, columns=list("abcd")).assign(**{name: gold}), gold)
    assert f"a copy of the key: '{name}'." in " ".join(str(report.details()).split())
