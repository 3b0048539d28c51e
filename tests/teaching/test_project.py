"""The project can be done by following its page, and its figures and rubric are sound."""

import math
import re
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import voting
from tests.course.chat_server import recorded_model
from voting_course.cli import main

TEACHING = Path(__file__).parents[2] / "teaching"
PAGE = (TEACHING / "project.md").read_text("utf-8")
MODELS, OWN_MODEL, SAMPLES, PREDICT, EXPLAIN = re.findall(r"```python\n(.*?)```", PAGE, re.S)
(AUDIT,) = re.findall(r"^\$ voting (.+)", PAGE, re.M)
ROUTES = re.findall(r"^\| ([^|]+) \| (\d+) [^|]+, (\d+) \w+ \| ±(\d+) points", PAGE, re.M)


def people():
    """A form's export, with one response from the student under the name `key`."""
    form = pd.read_csv(TEACHING / "activity/simulated-alone.csv", skiprows=1)[:9]
    form["Name"] = range(1, 10)
    key = ["", "key", *pd.read_csv(TEACHING / "activity/key.csv")["gold"]]
    form = pd.concat([pd.DataFrame([key], columns=form.columns), form])
    form.drop(columns="Timestamp").to_csv("votes.csv", index=False)


def own_model():
    """The page's code, pointed at a server that gives the course's recorded replies."""
    (address,) = re.findall(r'"(http.+?)"', OWN_MODEL)
    problems = pd.read_json("data/replies.jsonl", lines=True)
    with recorded_model(problems["question"], problems["samples"]) as server:
        for _ in range(2):
            exec(OWN_MODEL.replace(address, server.address), {})
    assert len(server.requests) == 900 and "900 requests" in PAGE
    recorded = pd.read_csv("data/samples.csv", dtype=str).loc[:99, :"sample_9"]
    assert pd.read_csv("votes.csv", dtype=str)[recorded.columns].equals(recorded)


@pytest.fixture(scope="module")
def fresh_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    assert main(["lab", str(folder), "--copy-only"]) == 0
    return folder


@pytest.mark.parametrize(
    ("start", "shape"),
    [(MODELS, (600, 5)), ("own_model()", (100, 9)), (SAMPLES, (125, 9)), ("people()", (24, 9))],
    ids=["models", "own model", "samples", "people"],
)
def test_each_route_leads_from_a_jury_to_its_explanation(
    start, shape, fresh_course, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(shutil.copytree(fresh_course, tmp_path / "voting-course"))
    exec(start, {"people": people, "own_model": own_model})
    of_one_model = start in (SAMPLES, "own_model()")
    notebook = {}  # A week has passed, so nothing is left of the first step but its file.
    exec(PREDICT, notebook)
    assert notebook["right"].shape == shape
    before = capsys.readouterr().out
    assert main(AUDIT.split()) == 0
    assert Path("audit.html").exists()
    printed = capsys.readouterr().out
    row = "One vote at random" if of_one_model else "One voter alone"
    assert f'"{row}"' in PAGE and f"\n{row} " in printed
    audit = dict(re.findall(r"^(M[\w ]+?)  +([\d.]+)%$", printed, re.M))
    plt.switch_backend("agg")
    exec(EXPLAIN, notebook)
    plt.close("all")
    majority = f"{float(audit['Majority']) / 100:.3f}"
    assert f"The vote scores {majority}," in capsys.readouterr().out
    assert majority not in before
    if not of_one_model:  # With two options, the page and the audit make the same prediction.
        independent = float(audit["Majority if errors were independent"]) / 100
        assert f"If independent: {independent:.3f}" in before


def test_the_page_names_only_functions_that_exist():
    assert set(re.findall(r"`voting\.(\w+)`", PAGE)) <= set(voting.__all__)


def test_the_luck_of_each_route_follows_from_its_size():
    assert len(ROUTES) == 4
    for _, voters, items, luck in ROUTES:
        assert int(voters) % 2 and int(luck) == round(196 * math.sqrt(0.8 * 0.2 / int(items)))


def test_the_rubric_adds_up_and_can_be_halved():
    *rows, total = map(int, re.findall(r"^\| \w+ \| (\d+) \|", PAGE, re.M))
    assert sum(rows) == total and not any(points % 2 for points in rows)
