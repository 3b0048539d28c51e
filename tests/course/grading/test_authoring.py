"""An author's slips are reported, and none becomes a leak."""

import array
import json
import math
import sys
from collections import deque
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from voting_course.cli import main
from voting_course.grading.running.judge import ask
from voting_course.grading.running.plain_values import NotPlainError, decode, encode
from voting_course.grading.running.student_process import Runner
from voting_course.grading.running.verdicts import AnswerError

HIDDEN = 'assert best == sorted(jury)[-1], "canary-in-a-hidden-test"'

EXACTING = "assert my_agreement == agreement(jury)"


def check(course):
    return main(["assign", str(course.source), "--check", "3"])


def test_the_manuals_example_passes_its_check(course):
    assert check(course) == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (":tags: [hidden]", ":tags: [hiden]", "has ['hiden']"),
        (":tags: [hidden]\n:points: 2", "", "has none"),
        ("{code-cell}\n:tags: [wrong]", "python\n:tags: [wrong]", "students would see"),
        ("```{raw-cell}\n:tags: [rubric]", '+++ {"tags": ["rubric"]}\n```', "always shown"),
        ("    ### END SOLUTION\n", "", "markers"),
        ("### BEGIN SOLUTION\nmy", "### Begin solution\nmy", "students would see"),
        (":points: 3", ":points: 4", "add up to 4"),
        (":minutes: 8\n", "", "`:minutes:` must be"),
        (":problem: last", ":problem: all-agree", "cannot name a problem"),
        (":kind: program", ":kind: program\n:hint: x", "no option 'hint'"),
        ("/ 100", "/ 100\ntable = object()", "call it _table"),
        ("rng.integers(55, 95, size=4) / 100", "[0.6, 0.7]", "same numbers"),
        ("best = max(jury)", "best = min(jury)", "the solution fails"),
        ("best = max(jury)", "best = 1 / 0", "ZeroDivisionError"),
        ("best = 0 ", "best = max(jury) ", "earns full points"),
        ("best = 0 ", "best = typo ", "does not run"),
        ("assert math.isclose(agreement([0.8]), 1)", EXACTING, "when it is rounded"),
        (HIDDEN, "import not_installed", "the set's tests raised ModuleNotFoundError"),
        (HIDDEN, "pass", "an untouched notebook earns"),
        (HIDDEN, "import numpy; assert numpy.allclose(best, max(jury))", "[] earns points"),
    ],
)
def test_a_slip_is_named(course, capsys, old, new, message):
    text = course.source.read_text()
    assert old in text
    course.source.write_text(text.replace(old, new))
    assert check(course) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("assertion", "unhinted"),
    [
        ('assert best <= 1, "Give a share."', 1),
        ('assert best > 0, "Nobody is that bad."', 0),
        ("assert best > 0", 1),
        ('assert 1 / best, "Never said."', 1),
    ],
)
def test_wrong_answers_without_a_hint_are_counted(course, capsys, assertion, unhinted):
    course.revise('assert best <= 1, f"{best} is no probability."', assertion)
    assert check(course) == 0
    said = capsys.readouterr().out
    assert f"get no hint: {unhinted} of 2." in said
    assert said.count("last: wrong answer 1 (best = 0") == unhinted
    assert said.count("for 3 of 3 students") == unhinted


def test_a_check_says_what_it_showed_only_when_it_passes(course, capsys):
    assert course.assign("s1") == 0
    cells = {cell["id"]: cell["source"] for cell in course.notebook("s1")["cells"]}

    def said(cell, **answers):
        capsys.readouterr()
        with suppress(AssertionError):
            exec(cells[cell], {"math": math, **answers})
        return " ".join(capsys.readouterr().out.split())

    of_a_function = said("all-agree_check1", agreement=lambda accuracies: 1)
    assert of_a_function.startswith("Passed: agreement did what this cell asks, on the few cases")
    assert of_a_function.endswith("Not checked here: my_agreement.")
    assert said("all-agree_check1", agreement=lambda accuracies: 0) == ""
    assert "in best. It may miss others, so passing does not promise" in said("last_check1", best=0)


@pytest.mark.parametrize(
    "spelling",
    [
        "import voting; borrowed = voting.majority_accuracy",
        "from voting.equal import majority_accuracy as borrowed",
        "borrowed = lambda *a: __import__('vot' + 'ing').majority_accuracy(*a)",
        "import importlib; borrowed = importlib.import_module('voting.equal').majority_accuracy",
    ],
)
def test_a_forbidden_package_is_caught_however_it_is_imported(spelling):
    send = Runner({}).reply
    ask(send, "run", f"{spelling}\nmine = lambda: borrowed(0.5, 3)")
    assert ask(send, "call", "mine", encode(()), encode({}), []) == pytest.approx(0.5)
    with pytest.raises(AnswerError, match="do without"):
        ask(send, "call", "mine", encode(()), encode({}), ["voting"])


def test_a_function_that_no_test_calls_could_borrow_unseen(course, capsys):
    course.revise("abs(agreement(case) - solution.agreement(case)) < 1e-9", "my_agreement < 1")
    course.revise("math.isclose(agreement([0.8]), 1)", "my_agreement > 0")
    assert check(course) == 1
    assert "calling voting is not caught" in capsys.readouterr().err


def test_a_missing_extra_is_explained(course, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupytext.myst", None)
    assert course.assign("s1") == 1
    assert 'pip install ".[teach]"' in capsys.readouterr().err


def across(value):
    return decode(json.loads(json.dumps(encode(value))))


def test_plain_values_cross_unchanged():
    value = {(1, "a"): [None, True, 10**30, Fraction(-1, 3), {2.5}, float("inf")], "list": []}
    assert repr(across(value)) == repr(value)
    for values in (np.eye(2), np.array([True]), np.array(["a", "bc"]), np.array([None, 1])):
        np.testing.assert_array_equal(across(values), values, strict=True)
    frame = pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}, index=["i", "j"])
    pd.testing.assert_frame_equal(across(frame), frame)
    assert across(frame["a"]).to_dict() == {"i": 1, "j": 2}


@pytest.mark.parametrize(
    ("value", "items"),
    [
        (pd.Series(["Y", "N"], dtype="string").values, ["Y", "N"]),
        (pd.array(["Y", None], dtype="string"), ["Y", None]),
        (pd.Categorical(["Y", "N"]), ["Y", "N"]),
        (pd.array([True, False]), [True, False]),
        (pd.array([1, 2]), [1, 2]),
        (pd.Index(["A", "C"]), ["A", "C"]),
        (deque([1, 2]), [1, 2]),
        (array.array("d", [0.5]), [0.5]),
        ({"A": 1}.keys(), ["A"]),
        (map(abs, [-1]), [1]),
        ([Decimal("0.5"), np.float32(0.5), np.complex128(0.5), np.array(0.5)], [0.5] * 4),
    ],
    ids=lambda value: type(value).__name__,
)
def test_any_usual_container_crosses(value, items):
    assert list(across(value)) == items


def test_behaviour_does_not_cross():
    class Agreeable(float):
        def __eq__(self, other):
            return True

    assert across(Agreeable(1)) != 2
    with pytest.raises(NotPlainError):
        encode(object())
