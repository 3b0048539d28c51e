"""`voting audit`: should these voters vote, and which of them?"""

import argparse
import sys
from pathlib import Path

from voting.auditing import audit
from voting.auditing.outputs import check_output, write_output
from voting.auditing.scoring import METRICS
from voting_course.reading_options import add_reading_options, reading_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a table of votes: CSV, xlsx, JSON or Parquet")
    add("--gold", type=Path, metavar="FILE", help="a second file that holds the answer key")
    add("--json", action="store_true", help="print JSON instead of the summary")
    add("--html", type=Path, metavar="FILE", help="write the full report as a web page")
    add("--labels", type=Path, metavar="FILE", help="write each item's decided label as CSV")
    add("--metric", choices=METRICS, default="accuracy", help="balanced is mean recall by class")
    add("--seed", type=int, default=0, help="decides which items are held out together")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    _check_outputs(arguments)
    options = reading_options(arguments)
    report = audit(
        arguments.file, arguments.gold, seed=arguments.seed, metric=arguments.metric, **options
    )
    if arguments.html:
        write_output(arguments.html, report.to_html().encode(), report.sources)
    if arguments.labels:
        report.save_labels(arguments.labels)
    # A Windows console or pipe may be unable to show every name.
    encoding = sys.stdout.encoding or "utf-8"
    text = report.to_json() if arguments.json else repr(report)
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Before any work, make sure that writing can succeed and can replace only an earlier audit."""
    inputs = [path for path in (arguments.file, arguments.gold) if path]
    if (
        arguments.html
        and arguments.labels
        and arguments.html.resolve() == arguments.labels.resolve()
    ):
        raise ValueError("--html and --labels name the same file. Give each its own.")
    for option in ("html", "labels"):
        try:
            if path := getattr(arguments, option):
                check_output(path, inputs)
        except ValueError as error:
            raise ValueError(f"--{option}: {error}") from None
