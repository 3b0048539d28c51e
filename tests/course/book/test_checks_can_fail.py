"""Break a small chapter in each way that a real one can break, and see the checks notice."""

import os
import re
import shutil
import subprocess
import sys

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.pairs import faults
from tools.refresh import refresh
from voting.errors import InputError
from voting_course.book import build
from voting_course.sources import ROOT

# The inputs come from a file, so that a test can change a result as a change to the package would.
CELLS = [
    "import voting\nfrom voting.display import Slider, explorer, figure\n"
    "printed, plotted, explored = map(float, open('inputs.txt').read().split())",
    "print(round(voting.majority_accuracy(printed, 3), 3))",
    "with figure('A figure', alt='A line.') as ax:\n    ax.plot([0, plotted])",
    "@explorer('An explorer', alt='A dot.', xlim=(0, 2), ylim=(0, 1),"
    " controls={'x': Slider('x', 0, 2, 1, 0)})\n"
    "def dot(ax, x):\n    ax.plot([x], [explored if x == 2 else 0], 'o')\n    return 'A dot.'\ndot",
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chapter")
    (folder / "inputs.txt").write_text("0.7 0.7 0.7")
    cells = [new_markdown_cell("Three voters score 78.4%."), *map(new_code_cell, CELLS)]
    nbformat.write(new_notebook(cells=cells), folder / "01-small.ipynb")
    refresh(folder / "01-small")
    return folder


@pytest.fixture
def chapter(original, tmp_path):
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    return tmp_path / "01-small"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def failing_cells(folder):
    """Run nbval with the project's own settings. Gives each failure's folder and cell."""
    command = [
        *(sys.executable, "-m", "pytest", folder),
        *("-c", ROOT / "pyproject.toml"),
        *("-p", "no:cacheprovider"),
        *("-p", "conftest"),  # These notebooks are not under it, as the chapters are.
        *("--rootdir", folder),
    ]
    no_options = os.environ | {"PYTEST_ADDOPTS": ""}
    done = subprocess.run(command, cwd=ROOT, env=no_options, capture_output=True, text=True)
    assert done.returncode == pytest.ExitCode.TESTS_FAILED
    assert "collected 16 items" in done.stdout
    assert "3 failed, 13 passed" in done.stdout
    return re.findall(r"(?m)^FAILED .*?(\w+)/01-small.ipynb::Cell (\d)", done.stdout)


def test_nbval_fails_just_the_cell_that_changed(original, tmp_path):
    changes = {
        "nothing": "0.7 0.7 0.7",
        "number": "0.71 0.7 0.7",
        "figure": "0.7 0.7001 0.7",
        "state": "0.7 0.7 0.7001",
    }
    for name, inputs in changes.items():
        shutil.copytree(original, tmp_path / name)
        (tmp_path / name / "inputs.txt").write_text(inputs)
    assert failing_cells(tmp_path) == [("figure", "2"), ("number", "1"), ("state", "3")]


def test_a_sound_chapter_has_no_faults(chapter):
    assert faults(chapter) == []


@pytest.mark.parametrize("half", [".md", ".ipynb"])
def test_drift_is_caught_and_a_refresh_keeps_the_edit(chapter, half):
    edit(chapter.with_suffix(half), "Three voters", "Three good voters")
    assert faults(chapter) == ["the two halves have drifted apart"]
    refresh(chapter)
    assert faults(chapter) == []
    assert "Three good voters" in chapter.with_suffix(".md").read_text()


def test_a_refresh_will_not_choose_between_two_edits(chapter):
    edit(chapter.with_suffix(".md"), "Three voters", "These voters")
    edit(chapter.with_suffix(".ipynb"), "Three voters", "Those voters")
    with pytest.raises(ValueError, match="both halves were edited"):
        refresh(chapter)
    assert "These voters" in chapter.with_suffix(".md").read_text()
    assert "Those voters" in chapter.with_suffix(".ipynb").read_text()


def test_a_notebook_that_was_never_run_is_caught(chapter):
    nbformat.write(jupytext.read(chapter.with_suffix(".md")), chapter.with_suffix(".ipynb"))
    assert faults(chapter) == ["the notebook was not run once from top to bottom"]


def test_a_second_refresh_changes_nothing(chapter):
    halves = [chapter.with_suffix(".md"), chapter.with_suffix(".ipynb")]
    before = [half.read_bytes() for half in halves]
    refresh(chapter)
    assert [half.read_bytes() for half in halves] == before


def test_a_warning_stops_the_book(tmp_path):
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: pages/start\n")
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/start.md").write_text("# Start\n\nSee [](missing.md).\n")
    with pytest.raises(InputError, match=r"target not found: 'missing\.md'"):
        build(tmp_path)
