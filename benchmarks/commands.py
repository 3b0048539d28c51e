"""The course's other commands, each in a process of its own, so that start-up counts."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Row, alone, command
from tools.browser import VOTING

WRITERS = [
    "book --out DIR",
    "book --pdf FILE.pdf",
    "slides --out DIR",
    "quiz --out DIR",
    "exam --out DIR",
]


def rows() -> Iterator[Row]:
    yield alone("`import voting`", command(sys.executable, "-c", "import voting"))
    for line in WRITERS:
        *words, out = line.split()
        with TemporaryDirectory() as folder:
            yield alone(f"`voting {line}`", command(VOTING, *words, Path(folder, out)))
    check = command(sys.executable, "-m", "pytest", "chapters", "-n", "2", "--dist", "loadfile")
    yield alone("Run and check every chapter, two at a time", check, target_seconds=120)
