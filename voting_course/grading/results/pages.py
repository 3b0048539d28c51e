"""Make the students' feedback and the page for marking by hand."""

import base64
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from voting_course.grading.folder import PICTURES, Assignment
from voting_course.grading.results.gradebook import Record
from voting_course.grading.results.markup import Renderer, mathml, tex
from voting_course.grading.spreadsheet import figure
from voting_course.grading.storage import write
from voting_course.offline_maths import mathjax_file

_TEMPLATES = Path(__file__).with_name("templates")
#: What each status tells the student. The instructor's notes may name others, so are not shown.
EXPLANATIONS = {
    "missing": "No submission was found.",
    "corrupt": "Your file could not be read as a notebook.",
    "wrong-file": "Your submission does not hold the notebook for this set.",
    "too-large": "Your submission is too large to be marked.",
    "ambiguous": "It is not clear which of several notebooks is the one to mark.",
    "error": "Your notebook could not be marked automatically.",
    "timeout": "Some of your code ran out of time. The rest was marked.",
    "memory": "Some of your code ran out of memory. The rest was marked.",
    "crashed": "Some of your code crashed Python. The rest was marked.",
    "not-own": "This notebook was not the one issued to you. It was marked with your own numbers.",
}


def feedback_pages(assignment: Assignment, records: list[Record], reveal: bool) -> dict[str, bytes]:
    """Each student's page. It is one file with no script, so it can be sent by any route."""
    renderer = Renderer(mathml, partial(_inline, assignment))
    template = _template("feedback.html", assignment, renderer)
    return {
        record.student.id: template.render(
            record=record, explanation=EXPLANATIONS.get(record.status), reveal=reveal
        ).encode(errors="replace")
        for record in records
    }


def write_marking_page(assignment: Assignment, records: list[Record]) -> None:
    renderer = Renderer(tex, lambda name: f"files/{name}" if name.endswith(PICTURES) else None)
    page = _template("marking.html", assignment, renderer).render(
        records=records, pictures=PICTURES, read=partial(_text, assignment)
    )
    write(assignment.private / "marking.html", page)
    script = (_TEMPLATES / "maths.js").read_bytes() + mathjax_file().read_bytes()
    write(assignment.private / "mathjax.js", script)


def _template(name: str, assignment: Assignment, renderer: Renderer) -> Template:
    loader = FileSystemLoader(_TEMPLATES)
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"figure": figure, "markdown": renderer.markdown, "comment": renderer.comment}
    return pages.get_template(name, globals={"set": assignment.set})


def _inline(assignment: Assignment, name: str) -> str | None:
    path = assignment.private / "files" / name
    if path.suffix not in PICTURES or not path.exists():
        return None
    kind = path.suffix[1:].replace("jpg", "jpeg")
    return f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _text(assignment: Assignment, name: str) -> str:
    """The start of a stored file, if it is text."""
    path = assignment.private / "files" / name
    if path.suffix != ".txt" or not path.exists():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        text = file.read(20_000)
    return "" if "\0" in text else text
