"""What earns marks in Jupyter earns them here, and an answer that cannot be read is flagged."""

import base64
import json

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.usefixtures("confinement")
FUNCTION = "def agreement(a):\n    return math.prod(a) + math.prod(1 - p for p in a)\n"
BORROWED = "def agreement(a):\n    return both(a)\nmy_agreement = agreement(jury)\n"
HELPER = FUNCTION.replace("agreement", "both")
LAST_PROBLEM = "```{raw-cell}\n:problem: last"
POOL = """
import multiprocessing, time, numpy as np
large = np.ones(300 << 17)
def look(_):
    time.sleep(0.7)
    return large.sum()
with multiprocessing.get_context("fork").Pool(8) as pool:
    pool.map(look, range(8))
"""
#: Cells that stand in the place of the first answer, and work when they are run in order.
IN_ORDER = {
    "await": [FUNCTION, "import asyncio\nmy_agreement = await asyncio.sleep(0, agreement(jury))"],
    "task": [
        FUNCTION + "import asyncio\nt = asyncio.create_task(asyncio.sleep(0, agreement(jury)))",
        "my_agreement = await t",
    ],
    "underscore": [FUNCTION + "agreement(jury)", "1", "my_agreement = __"],
    "timed": ["%%time\n" + FUNCTION, "%%capture\nmy_agreement = agreement(jury)"],
    "shell": [FUNCTION, "said = !echo {agreement(jury)}\nmy_agreement = float(said[0])"],
    "source": [
        FUNCTION,
        "import inspect\ninspect.getsource(agreement)\nmy_agreement = agreement(jury)",
    ],
    "pasted": [">>> import math\n>>> 1", FUNCTION + "my_agreement = agreement(jury)\nagreement?"],
    "leftover": [
        FUNCTION + "my_agreement = agreement(jury)\nraise NotImplementedError\nmy_agreement = ..."
    ],
    "after-error": [FUNCTION + "my_agreement = agreement(jury)\n1 / 0\nmy_agreement = 0"],
}


def code(source, **more):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []} | more


def text(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


def with_cells(course, student, cells, at_end=()):
    notebook = course.notebook(student, cells[0])
    at = [cell["id"] for cell in notebook["cells"]].index("all-agree_answer1") + 1
    notebook["cells"][at:at] = [code(c) if isinstance(c, str) else c for c in cells[1:]]
    notebook["cells"] += [code(c) if isinstance(c, str) else c for c in at_end]
    course.put(f"{student}/week-3.ipynb", notebook)
    return notebook


def results(rows):
    return {name: (row["status"], row["all-agree"]) for name, row in rows.items()}


def test_these_habits_do_work_in_a_jupyter_kernel(tmp_path):
    cells = []
    for sources in IN_ORDER.values():
        start = "import math; jury = [0.5, 0.5]; my_agreement = None"
        cells += map(nbformat.v4.new_code_cell, [start, *sources, "print(my_agreement)"])
    notebook = nbformat.v4.new_notebook(cells=cells)
    NotebookClient(
        notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}
    ).execute()
    # A busy kernel may send one line in two pieces.
    outputs = [cell.outputs for cell in notebook.cells if cell.source.startswith("print")]
    printed = ["".join(piece.text for piece in pieces) for pieces in outputs]
    assert printed == ["0.5\n"] * len(IN_ORDER)


def test_habits_that_work_in_jupyter_earn_their_marks(course):
    late = {
        "import": (
            [FUNCTION + "my_agreement = np.float64(agreement(jury))"],
            ["import numpy as np"],
        ),
        "helper": ([BORROWED], [HELPER]),
        "chain": ([FUNCTION + "my_agreement = a"], ["a = b", "b = agreement(jury)"]),
        "partway": ([FUNCTION + "my_agreement = 0\nmy_agreement += both(jury)"], [HELPER]),
        "answer": (["# Below."], [course.RIGHT]),
        "under-stub": (["raise NotImplementedError()\n" + course.RIGHT], []),
        "out": (
            [FUNCTION, code("agreement(jury)", execution_count=17), "my_agreement = Out[17]"],
            [],
        ),
        "pool": ([POOL + course.RIGHT], []),
        "colab": (["from google.colab import drive\ndrive.mount('/d')\n" + course.RIGHT], []),
        "file": (["from tools.mine import both\n" + BORROWED], []),
        "run": (["%run mine.py\nassert open('data.csv').read()\n" + BORROWED], []),
    }
    course.assign(*IN_ORDER, *late, "crlf")
    for student, cells in IN_ORDER.items():
        with_cells(course, student, cells)
    for student, (cells, at_end) in late.items():
        with_cells(course, student, cells, at_end)
    for name in ("file/tools/mine.py", "run/mine-1.py", "run/data.csv"):
        course.put(name, "import math\n" + HELPER)
    course.put("crlf/week-3.ipynb", json.dumps(course.notebook("crlf")).replace("\\n", "\\r\\n"))
    rows = course.grade("--memory", "1024")
    assert results(rows) == dict.fromkeys(rows, ("graded", "3"))
    assert {row["half-the-time"] for row in rows.values()} == {"0"}


def test_an_answer_that_cannot_be_marked_is_flagged(course):
    habits = {
        "markdown": ["# Below.", text(course.RIGHT)],
        "raw": [FUNCTION, {"cell_type": "raw", "source": "my_agreement = 0.4"}],
        "in-words": [FUNCTION, text("It comes to 0.4.")],
        "commented": [FUNCTION + "# my_agreement = agreement(jury)"],
        "misspelt": [FUNCTION + "My_Agreement = agreement(jury)"],
        "printed": ["print(math.prod(jury))"],
        "overwritten": [course.RIGHT, "agreement = agreement(jury)"],
        "as-text": [FUNCTION + "my_agreement = f'{agreement(jury):.6f}'"],
        "absent-file": ["from mine import both\n" + BORROWED],
    }
    course.assign(
        *habits,
        "turned",
        "in-check",
        "import-in-check",
        "second-guess",
        "wrong",
        "half",
        "proof-at-end",
    )
    for student, cells in habits.items():
        with_cells(course, student, cells)
    notebook = course.notebook("turned")
    next(c for c in notebook["cells"] if c["id"] == "all-agree_answer1")["cell_type"] = "markdown"
    course.put("turned/week-3.ipynb", notebook)
    check = {"all-agree_check1": "my_agreement = agreement(jury)"}
    course.submit("in-check", FUNCTION, "A proof.", **check)
    course.submit("import-in-check", BORROWED, **{"all-agree_parameters1": HELPER})
    with_cells(course, "second-guess", [FUNCTION + "my_agreement = 0"], [course.RIGHT])
    notebook = course.notebook("wrong", course.WRONG, "A proof.")
    course.put("wrong/week-3.ipynb", notebook | {"cells": [*notebook["cells"], text("I am sure.")]})
    course.submit("half", FUNCTION + "my_agreement = ...")
    with_cells(course, "proof-at-end", [course.RIGHT], [text("For problem 2, a square.")])
    rows = course.grade()
    assert [name for name, row in rows.items() if row["status"] != "review"] == ["wrong", "half"]
    sheet = [row for row in course.rows("marks.csv") if row["problem"] == "all-agree"]
    assert rows.keys() - {row["student"] for row in sheet} == {"wrong", "half", "proof-at-end"}
    assert rows["second-guess"]["all-agree"] == "2"
    assert rows["proof-at-end"]["half-the-time"] == ""
    assert "For problem 2, a square" in course.marking_page
    assert "my_agreement is text" in course.feedback("as-text")
    assert "agreement is not a function" in course.feedback("overwritten")
    assert "which was restored before the run" in course.summary
    assert "It comes to 0.4." in course.marking_page

    course.edit("marks.csv", {"in-check": {"mark": "3"}, "printed": {"mark": "0"}}, sheet)
    rows = results(course.grade())
    assert (rows["in-check"], rows["printed"]) == (("graded", "3"), ("graded", "0"))


def test_a_proof_in_another_proofs_cell_is_flagged(course):
    source = course.source.read_text()
    proof = source[source.index("```{raw-cell}\n:problem: half") : source.index(LAST_PROBLEM)]
    course.source.write_text(f"{source}\n{proof.replace('half-the-time', 'again')}")
    course.assign("s1")
    course.submit("s1", proof="The first proof. And the second.")
    row = course.grade()["s1"]
    assert (row["status"], row["half-the-time"], row["again"]) == ("review", "", "")
    assert "Look at again. The answer may be under half-the-time." in course.summary
    assert "And the second." in course.marking_page.split('id="problem-again"')[1]
    course.edit("grades.csv", {"s1": {"again": "0"}})
    assert course.grade()["s1"]["status"] == "graded"


def test_a_pasted_photo_is_a_picture_and_not_text(course):
    photo = base64.b64decode(course.PNG) + bytes(5_000_000)
    pasted = f"![image.png](data:image/png;base64,{base64.b64encode(photo).decode()})"
    course.assign("s1")
    course.submit("s1", proof=f"{pasted} and a cut one: ![](data:image/png;base64,abcde)")
    row = course.grade()["s1"]
    assert (row["status"], row["score"], row["half-the-time"]) == ("graded", "4", "")
    (stored,) = course.out.glob("private/files/*.png")
    assert stored.read_bytes() == photo
    assert f'<img src="files/{stored.name}"' in course.marking_page
