"""Set one version of an exam as a page to print: the paper, or its key."""

import html
import re
from pathlib import Path

import matplotlib
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from voting_course.exam.questions import Exam
from voting_course.grading.storage import digest
from voting_course.offline_maths import mathjax_file

_WHOLE = r'<span class="whole">\1</span>'


def page(exam: Exam, version: str, with_key: bool) -> str:
    loader = FileSystemLoader(Path(__file__).parent)
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    pages.filters["markdown"] = _markdown
    return pages.get_template("page.html").render(
        exam=exam,
        version=version,
        # Every exam has a version A. This ties a key to the paper that it answers.
        serial=digest(exam.paper)[:4].upper(),
        with_key=with_key,
        mathjax=mathjax_file().as_uri(),
        fonts=Path(matplotlib.get_data_path(), "fonts", "ttf").as_uri(),
    )


def _markdown(text: str) -> Markup:
    parser = MarkdownIt("js-default", {"typographer": True}).disable("replacements")
    page = parser.use(dollarmath_plugin, renderer=_formula).render(text)
    # A browser would otherwise break a line between a formula and its full stop.
    return Markup(re.sub(r'(<span class="math inline">[^<]*</span>[.,;:?]?)', _WHOLE, page))


def _formula(source: str, options: dict[str, bool]) -> str:
    return html.escape(rf"\[{source}\]" if options["display_mode"] else rf"\({source}\)")
