"""`voting quiz`: the polls and the activity's sheet, for import into a learning platform."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from voting.auditing.outputs import write_outputs
from voting_course.polls import POLLS
from voting_course.quiz.formats import moodle_xml, qti_package
from voting_course.quiz.quizzes import ACTIVITY, activity_quizzes, poll_quizzes


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add("--polls", type=Path, default=POLLS, metavar="FILE", help="your own misconceptions.md")
    add(
        "--activity",
        type=Path,
        default=ACTIVITY,
        metavar="DIR",
        help="a folder with your own sheet.md and key.csv",
    )


def run(arguments: Namespace) -> None:
    out = arguments.out
    parts = {
        "polls": poll_quizzes(arguments.polls),
        "activity": activity_quizzes(arguments.activity),
    }
    files = {}
    for name, quizzes in parts.items():
        files[f"{name}-qti.zip"] = qti_package(name, quizzes)
        files[f"{name}-moodle.xml"] = moodle_xml(quizzes)
    # The audit needs the key, and an installed course has it nowhere that is easy to name.
    files["activity-key.csv"] = (arguments.activity / "key.csv").read_bytes()
    out.mkdir(parents=True, exist_ok=True)
    write_outputs(out, files, [arguments.polls])
    print(f"Wrote {', '.join(files)} in {out}.")
    print("Import each .zip into Canvas as QTI, or each .xml into a Moodle question bank.")
