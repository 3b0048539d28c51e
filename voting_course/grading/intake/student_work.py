"""Take from a submitted notebook what the student wrote, and nothing else."""

import base64
import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from voting_course.grading.folder import Student, stored_name
from voting_course.grading.problem_set import ProblemSet
from voting_course.grading.storage import digest

MAX_TEXT = 5_000_000
MAX_CELLS = 2000
_IDS = [
    ("metadata", "voting", "cell"),
    ("metadata", "nbgrader", "grade_id"),  # As format 1 released them.
    ("id",),
    ("metadata", "id"),  # Colab's place for it.
]
_PASTED = re.compile(r"data:image/([\w+.-]+);base64,([A-Za-z0-9+/=]+)")
#: What encloses a cell of code that is kept as text.
FENCE = "~~~~~~"


class UnusableError(Exception):
    """A file that cannot be marked."""

    def __init__(self, status: str, reason: str) -> None:
        self.status, self.reason = status, reason

    def note(self, name: str) -> str:
        return f"{name} {self.reason}."


@dataclass
class Work:
    """What a student wrote in the set's notebook."""

    #: Cells of code, each filed under the id of the set's cell that it follows.
    code: dict[str, list[str]] = field(default_factory=dict)
    #: Written answers in Markdown, and the stored files of the pictures in them, by problem.
    text: dict[str, str] = field(default_factory=dict)
    pictures: dict[str, list[str]] = field(default_factory=dict)
    touched: bool = False
    #: What is neither run nor a written answer, such as text in a problem with tests, by problem.
    aside: dict[str, str] = field(default_factory=dict)
    #: The number that Jupyter gave each cell, by its digest, if any code asks for `Out[3]`.
    counts: dict[str, int] = field(default_factory=dict)

    def add_text(self, to: dict[str, str], problem: str, text: str, shows: Collection[str]) -> None:
        to[problem] = f"{to[problem]}\n\n{text}" if problem in to else text
        if shows:
            self.pictures.setdefault(problem, []).extend(shows)

    def cells(self, problem: str) -> list[str]:
        """The code in `problem`."""
        places = (cells for place, cells in self.code.items() if place.startswith(f"{problem}_"))
        return [source for cells in places for source in cells]

    def version(self, problem: str) -> str:
        """A digest that changes when the answer to `problem` does."""
        words = re.sub(rf"attachment:[^\s)\"']*|{FENCE}|\s", "", self.text.get(problem, ""))
        return digest(self.cells(problem), words, self.pictures.get(problem) or None)


@dataclass
class SubmittedCell:
    #: The possible ids of the set's cell that this once was.
    ids: list[str]
    is_code: bool
    source: str
    pictures: dict[str, bytes]
    count: object


@dataclass
class Notebook:
    """A submitted file, reduced to parts whose types have been checked."""

    set: str
    stamp: str
    cells: list[SubmittedCell]


def parse(data: bytes) -> Notebook:
    """Read a notebook. Its printed outputs, and any marks in its metadata, play no part."""
    try:
        raw = json.loads(data)
        cells = [_cell(cell) for cell in raw["cells"][: MAX_CELLS + 1]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnusableError("corrupt", "is not a readable notebook") from None
    if len(cells) > MAX_CELLS or sum(len(cell.source) for cell in cells) > MAX_TEXT:
        raise UnusableError("too-large", f"has over {MAX_CELLS} cells or {MAX_TEXT:,} characters")
    ours = [str(_dig(raw, "metadata", "voting", key) or "") for key in ("set", "stamp")]
    return Notebook(ours[0], ours[1], cells)


def extract(notebook: Notebook, problem_set: ProblemSet, student: Student) -> Work:
    """Sort the notebook's cells into the student's code, written answers and asides."""
    placed = list(_place(notebook, problem_set, student))
    foreign = all(place == "" or place.startswith("opening_") for _, place, _ in placed)
    if foreign or notebook.set not in ("", problem_set.name):
        raise UnusableError("wrong-file", f"is not the notebook for {problem_set.name}")
    by_hand = {problem.id for problem in problem_set.problems if problem.by_hand}
    numbered = any(re.search(r"\bOut\[|\b_\d+\b", c.source) for c in notebook.cells if c.is_code)
    work = Work()
    for cell, place, role in placed:
        problem, as_given = place.partition("_")[0] or "opening", student.given_as(cell.source)
        if not cell.pictures and (as_given or not cell.source.strip()):
            if cell.is_code and role == "answer" and as_given:
                # An untouched stub goes first, or it would wipe out an answer written above it.
                work.code.setdefault(f"{problem}_heading", []).insert(0, cell.source)
            continue
        is_code = cell.is_code and role != "written"
        text = f"{FENCE}\n{cell.source}\n{FENCE}" if is_code else cell.source
        if role in ("check", "parameters"):  # These are restored before the run.
            work.add_text(work.aside, problem, text, cell.pictures)
            continue
        work.touched = True
        if is_code:
            work.code.setdefault(place, []).append(cell.source)
            if numbered and isinstance(cell.count, int):
                work.counts[digest(cell.source)] = cell.count
        if problem in by_hand:
            work.add_text(work.text, problem, text, cell.pictures)
        elif not is_code:
            work.add_text(work.aside, problem, text, cell.pictures)
    return work


def _place(
    notebook: Notebook, problem_set: ProblemSet, student: Student
) -> Iterator[tuple[SubmittedCell, str, str]]:
    """Each cell, with the id of the set's cell that it is or follows, and its role."""
    roles = {cell.id: cell.role for cell in problem_set.cells if cell.role != "prose"}
    roles |= {f"{problem.id}_heading": "heading" for problem in problem_set.problems}
    place, seen = "", set()
    for cell in notebook.cells:
        # Some editors drop ids and metadata. A cell is then known by its text, unless it is a stub,
        # which may be the same in several problems.
        as_given = student.given_as(cell.source)
        by_text = [] if roles.get(as_given) in ("answer", "written") else [as_given]
        name = next((name for name in cell.ids + by_text if name in roles), "")
        # A cell that has been copied keeps its metadata, but the copy is the student's own.
        if not name or name in seen:
            yield cell, place, "added"
        else:
            seen.add(place := name)
            yield cell, place, roles[name]


def take_pictures(text: str, pictures: dict[str, bytes]) -> str:
    """Move the pictures that Colab pastes into `text` to `pictures`, leaving their names."""
    return _PASTED.sub(lambda found: _keep(found[1], found[2], pictures), text)


def _cell(cell: dict[str, Any]) -> SubmittedCell:
    is_code, source = cell["cell_type"] == "code", "".join(cell["source"]).replace("\r\n", "\n")
    pictures: dict[str, bytes] = {}
    bundles = dict(cell.get("attachments") or {})
    if not is_code:
        source = take_pictures(source, pictures)
    elif re.search(r"\bImage\b|imshow", source):  # A scan, shown by code from the student's disk.
        bundles |= {
            f"output {at}": out.get("data") for at, out in enumerate(cell.get("outputs", []))
        }
    for name, bundle in bundles.items():
        for kind in (kind for kind in bundle or {} if kind.startswith("image/")):
            link = _keep(kind.removeprefix("image/"), "".join(bundle[kind]), pictures)
            source = source if is_code else source.replace(f"attachment:{name})", f"{link})")
    ids = [str(_dig(cell, *keys)) for keys in _IDS]
    return SubmittedCell(ids, is_code, source, pictures, cell.get("execution_count"))


def _keep(kind: str, encoded: str, pictures: dict[str, bytes]) -> str:
    name = "damaged"
    with suppress(ValueError):  # A picture that is cut short must not void the answers round it.
        data = base64.b64decode(encoded)
        pictures[name := stored_name(data, f"picture.{kind.replace('jpeg', 'jpg')}")] = data
    return f"attachment:{name}"


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
