"""What a check says to each kind of answer, in a notebook and on a page."""

import subprocess
import sys

import numpy as np
import pytest

from voting.errors import InputError
from voting_course.exercises import EXERCISES, check, form
from voting_course.exercises.kinds import Code, Exercise, Number, Share
from voting_course.exercises.verdicts import NOT_YET, RIGHT, SEE_HINT

ACCURACY = Share("Accuracy", "0.95", {0.5: "That is a coin."})
PERFECT = Share("Accuracy", "1.00", within=0.01)
SMALL = Number("Margin", "0.004")
CHANGE = Number("Change", "-0.20")
LEVEL = Number("Size", "3.5")
VOTERS = Number("Voters", "13527")
EIGHTHS = Share("Accuracy", "0.625", {0.375: "Those are its mistakes."}, out_of=8)
UNREAD = "Give one number"

TYPED = [
    *((ACCURACY, text, RIGHT) for text in ["0.95", "0,95", ".95", "95%", "95 %", " 19 / 20 "]),
    *((LEVEL, text, RIGHT) for text in ["3 1/2", "3½", "3 ½", "7⁄2", "3,500", "3.5\u00a0"]),
    *((CHANGE, text, RIGHT) for text in ["-0.2", "−0.20", "–0,2", "- 1/5", "-2e-1", "−20%"]),
    *((VOTERS, text, RIGHT) for text in ["13527", "13,527", "13 527", "13,527.0"]),
    *((EIGHTHS, text, RIGHT) for text in ["5/8", "0,625", "⅝", "5"]),
    (EIGHTHS, "3", "its mistakes"),
    (EIGHTHS, "0.6", "give 3 decimals"),
    (ACCURACY, "0.94", "It is close"),
    (ACCURACY, "0.7", "well below"),
    (ACCURACY, "0.99", "well above"),
    (ACCURACY, "0.5", "a coin"),
    (ACCURACY, "0.05", "opposite"),
    (ACCURACY, "95", "percentage"),
    (ACCURACY, "-0.95", "between 0 and 1"),
    (PERFECT, "1", RIGHT),
    (PERFECT, "1.01", "between 0 and 1"),
    (SMALL, "0", "well below"),
    (SMALL, "0.005", "It is close"),
    (CHANGE, "0.2", "sign"),
    (VOTERS, "13,525", "It is close"),
    (VOTERS, "1,000,000", "well above"),
    *((ACCURACY, text, UNREAD) for text in ["", "high", "0.9 0.5", "1/0", "0,9,5", "1e999"]),
]


@pytest.mark.parametrize(("number", "text", "verdict"), TYPED)
def test_a_typed_number_gets_the_verdict_that_fits_it(number, text, verdict):
    assert verdict in number.judge(text)


def test_a_page_gives_the_same_verdicts_and_marks_each_as_right_or_wrong(new_page):
    exercise = Exercise(**{f"case{i}": number for i, (number, _, _) in enumerate(TYPED)})
    page = new_page()
    page.set_content(form.assets() + form.form(exercise))
    submit = """(forms, texts) => forms.map((form, i) => {
        form.querySelector("input").value = texts[i];
        form.requestSubmit();
        return [form.querySelector("output").value, form.dataset.verdict];
    })"""
    shown = page.locator("form").evaluate_all(submit, [text for _, text, _ in TYPED])
    for (number, text, verdict), (said, mark) in zip(TYPED, shown, strict=True):
        if verdict == UNREAD:
            assert (said[: len(UNREAD)], mark) == (UNREAD, None), text
        elif verdict == RIGHT:
            assert (said, mark) == (RIGHT, "right"), text
        else:
            assert (said, mark) == (f"{number.judge(text)} {SEE_HINT}", "wrong")
    first = page.locator("form").first
    first.locator("input").fill("0.9")
    assert first.get_attribute("data-verdict") is None


def all_parts(kind):
    parts = [part for exercise in EXERCISES.values() for part in exercise.parts.values()]
    return [part for part in parts if isinstance(part, kind)]


def test_no_wrong_number_is_told_only_not_yet_and_zero_is_never_close():
    for number in all_parts(Number):
        for given in [0, 0.123, -7, 1e6, number.value * 1.5]:
            assert number.judge(given) != NOT_YET
        assert "close" not in number.judge(0)


@pytest.mark.parametrize("given", [0.5, "yes", {"a": "b"}, lambda: 0, lambda *_, **__: "yes"])
def test_the_wrong_kind_of_thing_is_never_answered_with_pythons_own_error(given):
    for code in all_parts(Code):
        verdict = code.judge(given)
        assert verdict.startswith(NOT_YET)
        assert "Error" not in verdict


def test_an_error_in_the_readers_code_is_shown_with_its_line():
    def by_lemma(p, n):
        return p / (n - 1)

    said = repr(check("ex-lemma-as-code", by_lemma=by_lemma))
    assert "Your code stopped at `return p / (n - 1)` (ZeroDivisionError" in said
    assert said.endswith(SEE_HINT)
    said = repr(check("ex-lemma-as-code", by_lemma=lambda p, n: unknown))  # noqa: F821
    assert "Have you run the cells above?" in said
    assert "calls it as by_lemma(p, n)" in repr(check("ex-lemma-as-code", by_lemma=lambda p: p))


def test_a_wrong_method_that_lands_close_is_not_called_a_slip_in_rounding():
    # The first comes of halving the weights and not normalising them.
    assert "check your method" in repr(check("ex-boost-by-hand", stake=0.1))
    assert "your last step" in repr(check("ex-read-a-room", known=5))


def test_a_whole_number_is_shown_as_the_reader_gave_it():
    assert "it gives 31. " in repr(check("ex-search-faster", jury_size=lambda p, target: 31))


def test_a_check_says_how_it_should_be_called_and_what_it_left_out():
    assert "one number" in repr(check("ex-budget", best=[0.914, 0.901]))
    assert "decimal comma" in repr(check("ex-budget", best=(0, 914)))
    assert check("ex-budget", best=np.array([0.9136]))
    assert "does not cover the derivation" in repr(check("ex-one-newcomer", accuracy=0.787))
    assert "takes best=..." in repr(check("ex-budget", bset=0.914))
    assert "takes best=..." in repr(check("ex-budget", 0.914))
    assert not check("ex-budget", best=0.914, bset=0.914)
    with pytest.raises(InputError, match="voting lab"):
        check("ex-gone")


def test_answers_worked_from_the_text_alone():
    assert check("ex-read-a-grid", third=5 / 8, vote=6 / 8)
    assert check("ex-read-a-grid", third=5, vote=6)
    assert check("ex-five-filters", lowest=0.5).verdicts["lowest"] == RIGHT
    assert check("ex-rare-class", caught=0.34)  # The lowest of 60 runs with 2,000 emails.
    assert not check("ex-bound-is-tight", margins=[1])
    assert check("ex-bound-is-tight", margins=[0, 1])


def test_a_notebook_shows_each_verdict_once_wherever_the_check_stands():
    call = "check('ex-budget', best=0.914)"
    cells = [call, f"{call}\nx = 1", f"print({call})", f"result = {call}", f"{call}\n1 / 0"]
    script = f"""
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("from voting_course.exercises import check")
for cell in {cells!r}:
    shell.run_cell(cell)
    print("end of cell")
"""
    command = [sys.executable, "-X", "utf8", "-c", script]
    outputs = subprocess.check_output(command, encoding="utf-8").split("end of cell")[:-1]
    assert [output.count(RIGHT) for output in outputs] == [1] * len(cells)
