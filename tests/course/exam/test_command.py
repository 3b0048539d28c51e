"""`voting exam`, from the first run to the printed page."""

import re
import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest

from voting_course import exam
from voting_course.cli import main

ROOT = Path(__file__).parents[3]
GUIDE = (ROOT / "teaching" / "exam.md").read_text("utf-8")
EXAMPLE = re.search(r"````markdown\n(.*?)````", GUIDE, re.S)[1]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command on the guide's example, with each page's HTML in place of its PDF."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(exam, "chromium", nullcontext)
    monkeypatch.setattr(exam, "to_pdf", lambda browser, file: file.read_bytes())
    Path("quiz.md").write_text(EXAMPLE)

    def run(options="--source quiz.md --chapters 2", out="out", fails=False):
        before = files()
        assert main(["exam", "--out", out, *options.split()]) == fails
        assert not fails or files() == before
        return "".join(capsys.readouterr())

    return run


def files(folder="."):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def revise(old, new):
    assert old in EXAMPLE
    Path("quiz.md").write_text(EXAMPLE.replace(old, new))


def test_students_get_neither_the_key_nor_the_secret(run):
    revise("Three independent", "<!-- It scores well. -->\nThree <b>independent")
    assert "3 points in 4 minutes" in run()
    secret, papers = Path("out/private/secret").read_bytes(), files("out/papers")
    assert sorted(map(str, papers)) == ["exam-A.pdf", "exam-B.pdf"]
    for hidden in (b"It scores", b"sound method", b"the conclusion"):
        assert hidden in Path("out/private/key-A.pdf").read_bytes()
        assert not any(hidden in paper for paper in papers.values())
    assert not any(secret in paper or b"rng" in paper for paper in papers.values())
    assert all(b"&lt;b&gt;independent" in paper for paper in papers.values())
    assert Path("out/private").stat().st_mode & 0o077 == 0
    assert Path("out/.gitignore").read_text() == "*\n"


def test_the_secret_alone_decides_the_numbers(run):
    options = f"--source {ROOT / exam.SOURCE} --versions 1"
    run(options)
    run(f"{options} --secret out/private/secret", out="same")
    run(f"{options} --secret out/private/secret --chapters 3,10-12", out="fewer")
    run(options, out="other")
    assert files("out") == files("same")
    audit = {
        name: re.search(
            r"A team uses.*?</table>", Path(name, "papers/exam-A.pdf").read_text(), re.S
        )[0]
        for name in ("out", "fewer", "other")
    }
    assert audit["out"] == audit["fewer"] != audit["other"]
    assert "is not the secret" in run("--secret other/private/secret", fails=True)


def test_later_runs_add_and_mend_but_change_no_paper(run):
    run()
    first = files("out/papers")
    assert "Written: nothing" in run("") and "Written: nothing" in run("--versions 1")
    assert "Written: papers/exam-C.pdf, private/key-C.pdf." in run("--versions 3")
    Path("out/papers/exam-A.pdf").unlink()
    assert "Written: papers/exam-A.pdf." in run("")
    revise("the conclusion", "the verdict")
    assert "papers/exam" not in run("")
    assert all("the verdict" in Path(f"out/private/key-{v}.pdf").read_text() for v in "ABC")
    assert first.items() < files("out/papers").items()

    Path("out/private/key-B.pdf").write_text("with my notes")
    revise("the conclusion", "the answer")
    assert "key-B.pdf has changed" in run("", fails=True)
    for old, new in [("60, 90", "10, 50"), ("Does their", "Will their"), ("2 points", "3 points")]:
        revise(old, new)
        assert "may have been printed" in run("", fails=True)
    shutil.move("out/papers", "at-the-printer")
    assert "may have been printed" in run("", fails=True)
    shutil.move("at-the-printer", "out/papers")
    Path("out/private/secret").unlink()
    assert "secret is gone" in run("", fails=True)
    Path("out/private/exam.json").unlink()
    assert "may have been printed" in run(fails=True)


def test_a_folder_can_be_extended_when_its_source_has_moved_on(run):
    run()
    first = files("out/papers")
    revise("Does their", "Will their")
    assert "--source out/private/questions.md" in run("--versions 3", fails=True)
    assert "exam-C.pdf" in run("--versions 3 --source out/private/questions.md")
    assert first.items() < files("out/papers").items()


def test_a_source_reads_the_same_as_editors_save_it(run):
    run()
    typed = EXAMPLE.replace("# ", "#\xa0").replace("\n", " \r\n")
    Path("quiz.md").write_bytes(typed.encode("utf-8-sig"))
    assert "Written: nothing" in run("")
    Path("quiz.md").write_bytes(typed.encode("cp1252"))
    assert "quiz.md is not UTF-8" in run("", fails=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "Run this in a clone"),
        ("--source quiz.md", "no question on Chapter 1"),
        ("--source quiz.md --chapters 5-2", "such as 1-5,7"),
        ("--source quiz.md --chapters two", "such as 1-5,7"),
        ("--source quiz.md --versions 0", "from 1 to 26"),
        ("--source quiz.md --versions 27", "from 1 to 26"),
    ],
)
def test_a_bad_option_is_named(run, options, message):
    assert message in run(options, fails=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("### Key\n\nIt", "### key\n\nIt", "needs one `### Key`"),
        ("### Key\n\nIt", "Key\n\n- 1 point: this.\n\n### Key\n\nIt", "students would see"),
        ("- 1 point: the conclusion.", "### part\n\nWhy?", "no other heading"),
        ("### Part", "Part", "needs a `### Part`"),
        ("```python", "```py", "students would see"),
        ("Three independent", "<!-- Mind. Three independent", "students would see"),
        (" (Chapter 2, 4 minutes)", "", "write the heading as"),
        ("- 2 points: the accuracy.\n- 1 point: the conclusion.", "", "- 2 points"),
        ("[[ p ]]", "[[p]]", "write a blank"),
        ("[[ p ]]", "[[ q ]]", "NameError"),
        ("> 0.01", "> 1", "none of 20,000 draws"),
        ("# Quiz", "Quiz", "must start with"),
    ],
)
def test_a_slip_in_the_source_is_an_error_and_not_a_leak(run, old, new, message):
    revise(old, new)
    assert message in run(fails=True)


def test_without_a_browser_nothing_is_written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("CHROMIUM", str(tmp_path / "absent"))
    assert main(["exam", "--out", str(tmp_path / "out")]) == 1
    assert "a PDF needs" in capsys.readouterr().err and not files(tmp_path)


def test_each_question_is_printed_on_one_page(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(exam, "chromium", lambda: nullcontext(browser))
    assert main(["exam", "--out", str(tmp_path), "--versions", "1", "--chapters", "1-15"]) == 0
    paper, key = (next(tmp_path.glob(f"*/{name}-A.pdf")).read_bytes() for name in ("exam", "key"))
    assert len(re.findall(rb"/Type /Page\b", paper)) == 1 + 15 + 1
    assert key.startswith(b"%PDF")
