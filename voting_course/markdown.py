"""The Markdown that instructors write for slides and exams, with tables and mathematics."""

import re

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin


def new_parser() -> MarkdownIt:
    """HTML stays text. So do prices, as mathematics cannot have a space just inside its dollars."""
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    parser.enable(["table", "smartquotes"]).disable("lheading")
    return parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        allow_labels=False,
        renderer=_formula,
    )


def _formula(tex: str, how: dict[str, bool]) -> str:
    return (r"\[{}\]" if how["display_mode"] else r"\({}\)").format(escape(tex))


def unbroken(html: str) -> Markup:
    """Keep a formula on the same line as the stop or comma after it."""
    formula = r'<span class="math inline">[^<]*</span>[.,;:?)]+'
    return Markup(re.sub(formula, r'<span class="unbroken">\g<0></span>', html))
