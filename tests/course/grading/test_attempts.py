"""Nothing handed in is lost, and the order of the runs does not matter."""

import itertools
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from voting_course.cli import main

pytestmark = pytest.mark.usefixtures("each_notebook_once")
PROOF = "half-the-time"


def scores(rows):
    return {name: (row["status"], row["score"]) for name, row in rows.items()}


def test_every_order_of_downloads_gives_the_same_grades(course):
    names = ["better", "worse", "scan", "mailed", "mailed-worse", "proof", "blank", "damaged"]
    ids = {name: 500 + at for at, name in enumerate(names)}
    course.assign(roster="student,ID\n" + "\n".join(f"{n},{i}" for n, i in ids.items()))

    def canvas(name, serial, content, file="week-3.ipynb", late=""):
        return {f"x_{late}{ids[name]}_{serial}_{file}": content}

    first = {}
    for name in names:
        code = course.WRONG if name in ("better", "mailed") else course.RIGHT
        first |= canvas(name, 1000, course.notebook(name, code, "One." * (name != "scan")))
    second = (
        canvas("better", 2000, course.notebook("better"), late="LATE_")
        | canvas("worse", 2001, course.notebook("worse", course.WRONG, "One."))
        | canvas("scan", 2002, "%PDF", "proof.pdf", "LATE_")
        | canvas("blank", 2003, course.release("blank").read_text())
        | canvas("damaged", 2004, '{"cells": [')
    )
    course.submit("mailed", proof="One.")
    course.submit("mailed-worse", course.WRONG, "One.")
    course.submit("proof", proof="Two.")
    downloads = [course.zip("first.zip", first), course.zip("second.zip", second, 2), course.inbox]

    shutil.copytree(course.out, clean := course.root / "clean")
    seen = set()
    for order in itertools.permutations(downloads):
        for download in order:
            rows = course.grade(inbox=download)
        assert course.grade(inbox=order[0]) == rows
        assert "Lowered" not in course.summary
        seen.add(((course.out / "grades.csv").read_text(), course.marking_page))
        shutil.rmtree(course.out)
        shutil.copytree(clean, course.out)
    assert len(seen) == 1
    assert scores(rows) == {
        "better": ("review", "4"),  # Its proof is in the earlier attempt.
        "worse": ("graded", "1"),
        "scan": ("review", "4"),
        "mailed": ("graded", "4"),
        "mailed-worse": ("review", "4"),
        "proof": ("review", "4"),  # The tests cannot say which proof is meant.
        "blank": ("graded", "4"),
        "damaged": ("review", "4"),
    }
    assert [name for name, row in rows.items() if row["was_late"]] == ["better", "scan"]
    assert rows["scan"][PROOF] == rows["better"][PROOF] == ""
    ((_, page),) = seen
    assert ">proof.pdf</a>" in page


def test_a_resubmission_that_lowers_a_score_is_named_and_can_be_set_aside(course):
    course.assign("s1", "s2")
    good = course.submit("s1").read_text()
    course.submit("s2")
    course.grade()
    course.submit("s1", course.WRONG)
    assert course.grade()["s1"]["score"] == "1"
    assert "s1, 4 to 1: all-agree 3 to 0 (s1/week-3.ipynb now counts)" in course.summary
    course.put("s1/week-3.ipynb", good)
    assert course.grade("--fresh")["s1"]["score"] == "1"
    earlier = course.summary.split("counts, and not ")[1].split()[0]
    course.edit("grades.csv", {"s1": {"use_attempt": earlier}, "s2": {"use_attempt": "none"}})
    assert main(["grade", str(course.out)]) == 0
    assert scores(course.grade()) == {"s1": ("graded", "4"), "s2": ("missing", "")}
    course.edit("grades.csv", {"s2": {PROOF: "1"}})
    assert course.grade()["s2"]["score"] == "1"
    assert "No attempt counts, but what you entered does" in course.summary


def test_a_second_notebook_is_run_and_can_be_chosen(course):
    course.assign("better", "worse", "neither")
    for student, name, own, copy in [
        ("better", "week-3", course.WRONG, course.RIGHT),
        ("worse", "week-3", course.RIGHT, course.WRONG),
        ("neither", "final", course.WRONG, course.RIGHT),
    ]:
        course.put(f"{student}/{name}.ipynb", course.notebook(student, own, "One."))
        course.put(f"{student}/{name} (1).ipynb", course.notebook(student, copy, "One."))
    assert list(scores(course.grade()).values()) == [
        ("review", "1"),
        ("graded", "4"),
        ("ambiguous", ""),
    ]
    offers = re.findall(r"^(\w+) .*? give 4\. Type (\w+)", course.summary, re.M)
    course.edit("grades.csv", {student: {"use_attempt": name} for student, name in offers})
    assert [row["score"] for row in course.grade().values()] == ["4", "4", "4"]


def test_an_upload_known_only_by_its_stamp_displaces_nothing(course):
    course.assign("right", "wrong", "bare")

    def moodle(sender, student, code):
        return {f"{sender}_assignsubmission_file/week-3.ipynb": course.notebook(student, code)}

    own = moodle("right_1", "right", course.RIGHT) | moodle("wrong_2", "wrong", course.WRONG)
    own |= moodle("Voter Three_3", "bare", course.RIGHT)
    others = moodle("X_7", "right", course.WRONG) | moodle("Y_8", "wrong", course.RIGHT)
    others |= moodle("Z_9", "bare", course.WRONG)
    course.grade(inbox=course.zip("own.zip", own))
    rows = course.grade(inbox=course.zip("others.zip", others, day=2))
    assert list(scores(rows).values()) == [("review", "4"), ("review", "1"), ("review", "4")]
    with zipfile.ZipFile(course.out / "upload" / "moodle-feedback.zip") as archive:
        assert [name.split("_")[0] for name in archive.namelist()] == ["right", "wrong"]


def test_what_comes_beside_or_after_the_notebook_reaches_the_marker(course):
    course.assign("s1", "s2", "s3", "s4")
    receipt = (
        "Name: A Voter\n\nSubmission Field:\nThere is no student submission text data for this "
        "assignment.\n\nComments:\n{}\n\nFiles:\n\tOriginal filename: week-3.ipynb\n"
    )
    silent = receipt.format("There are no student comments for this assignment.")
    first, second = "attempt_2026-01-30-09-00-00", "attempt_2026-01-31-09-00-00"
    files = {f"PS_2_2026_{s}_{first}_week-3.ipynb": course.notebook(s) for s in ("s1", "s2", "s3")}
    files |= {f"PS_2_2026_{s}_{first}.txt": silent for s in ("s1", "s2", "s3", "s4")}
    files[f"PS_2_2026_s1_{second}.txt"] = receipt.format("Sorry <b>it</b> is late.")
    files[f"PS_2_2026_s2_{first}_proof.html"] = "<script>alert(1)</script>"
    files[f"PS_2_2026_s4_{first}_everything.pdf"] = "%PDF"
    rows = course.grade(inbox=course.zip("download.zip", files))
    assert scores(rows) == {
        "s1": ("review", "4"),
        "s2": ("review", "4"),
        "s3": ("graded", "4"),
        "s4": ("wrong-file", ""),
    }
    assert [row[PROOF] for row in rows.values()] == ["", "", "0", ""]
    assert rows["s1"]["handed_in"] == "on 2026-01-30 at 09:00"
    assert "Sorry &lt;b&gt;it" in course.marking_page
    assert ">everything.pdf</a>" in course.marking_page
    assert not list(course.out.glob("private/files/*.html"))
    assert "s4" in [row["student"] for row in course.rows("marks.csv")]


def test_another_sets_download_is_refused_whole(course, capsys):
    course.assign("s1", "s2")
    for student in ("s1", "s2"):
        other = course.notebook(student) | {"metadata": {"voting": {"set": "week-2"}}}
        course.put(f"{student}/week-2.ipynb", other)
    assert main(course.command()) == 1
    assert "notebooks for 'week-2'" in capsys.readouterr().err
    assert not (course.out / "private" / "attempts").exists()


@pytest.fixture
def old(course):
    """A folder that commit 1775c8a assigned and graded, with its downloads."""
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(course.root)
    for path in course.root.glob("download/*/*"):
        os.utime(path, (1e9, 1e9))
    return course


def test_a_folder_in_format_1_keeps_every_grade(old):
    before = {name: old.rows(name) for name in ("grades.csv", "marks.csv")}
    for inbox in (old.inbox, old.root / "download", old.root / "late-work"):
        old.grade(inbox=inbox)
        for name, rows in before.items():
            kept = [{column: row[column] for column in rows[0]} for row in old.rows(name)]
            assert [r | {"key": ""} for r in kept] == [r | {"key": ""} for r in rows]
        assert "Lowered" not in old.summary
        assert '<img src="files/' in old.marking_page
        assert "Très bien" in old.feedback("007")
        # The download brings back an attempt with another proof, which format 1 had dropped.
        before["grades.csv"][1]["status"] = "review"

    # The old sheets are still open, and a notebook that was issued then comes in now.
    old.edit("marks.csv", {"late": {"mark": "1"}, "007": {"comment": ""}}, before["marks.csv"])
    old.edit("grades.csv", {"007": {"all-agree": "3"}}, before["grades.csv"])
    old.put("cut/week-3.ipynb", (old.out / "private/solutions/cut.ipynb").read_text())
    rows = old.grade()
    assert [row["score"] for row in rows.values()] == ["4.5", "4", "4", "5", "3"]
    assert rows["cut"]["status"] == "graded"
    assert "Très bien" in old.feedback("007")


def test_a_folder_is_extended_from_its_own_set_when_the_source_has_moved_on(old, capsys):
    old.roster.write_text("student\nnew")
    options = ["--roster", str(old.roster), "--out", str(old.out)]
    old.revise(":problem: all-agree", ":problem: other")
    assert main(["assign", str(old.source), *options]) == 1
    assert "leave the set out" in capsys.readouterr().err
    issued = {path: path.read_bytes() for path in old.out.glob("release/*/*")}
    before = [row["score"] for row in old.rows("grades.csv")]
    assert main(["assign", *options]) == 0
    assert issued and all(path.read_bytes() == data for path, data in issued.items())
    old.submit("new")
    assert [row["score"] for row in old.grade().values()] == [*before, "3"]
    assert main(["assign", *options[:3], str(old.root / "elsewhere")]) == 1
    assert "Name a set" in capsys.readouterr().err


def test_a_folder_in_format_1_can_be_revised_and_extended_first(old):
    old.revise(":kind: proof\n:points: 2", ":kind: proof\n:points: 1")
    roster = old.root / "more.csv"
    roster.write_text("student\nnew")
    assert main(["assign", str(old.source), "--roster", str(roster), "--out", str(old.out)]) == 0
    assert [path.name for path in old.out.glob("release/007/*")] == ["week-3.ipynb"]
    assert old.release("new").exists()
    assert [row[PROOF] for row in old.grade().values()] == ["0.75", "1", "0.5", "1", "", ""]
    assert "(the set was revised)" in old.summary
