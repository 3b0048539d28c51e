"""The search page, which finds passages and not whole pages.

Sphinx's own search quotes a page's hidden answers and its raw TeX, and quotes nothing at all in a
book that is opened from a folder. Here the passages are chosen when the book is built, and
search.js ranks them.
"""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import Tag

from voting_course.offline_maths import SCRIPT
from voting_course.site.links import theorems
from voting_course.site.pages import Page, find, html, is_a, words_of

# Questions, outputs, hints and solutions would give answers away.
_UNSEARCHED = {"cell", "details", "voting-check", "admonition-title", "uses", "theorems"}
_PASSAGES = "theorem", "lemma", "proposition", "corollary", "tr", "sig", "p", "pre"
_HEADINGS = "h1", "h2", "h3", "h4"
_FORMULA = re.compile(r"\\[(\[](.*?)\\[)\]]([.,;:]?)")


def setup(app: Any) -> None:
    """As a Sphinx extension, this module saves Sphinx the making of its own index."""
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.config.html_additional_pages = {"search": "search.html"}


def _text(element: Tag) -> list[str]:
    """Prose and TeX by turns, starting with prose."""
    text = " · ".join(map(words_of, find(element, "th", "td"))) or words_of(element)
    if not find(element, "math"):
        return [text]
    # A stop goes inside its formula, so that no line starts with one.
    return _FORMULA.sub(r"\n\1\2\n", text).split("\n")


def _has_heading(element: Tag) -> bool:
    return element.name == "section" and not str(element.get("id")).endswith("-content")


def _passages(page: Page) -> Iterator[dict[str, Any]]:
    """`names` holds what a passage defines or states, which ranks it first."""
    stated = {id(theorem.box): theorem for theorem in theorems([page])}
    # The sheet of formulas only repeats the chapters.
    outside = _UNSEARCHED | ({"li"} if is_a(page.body, {"formulas"}) else set())
    for element in find(page.body, *_PASSAGES, outside=outside):
        section = next(filter(_has_heading, element.parents))
        heading = next(
            tag for tag in section.children if isinstance(tag, Tag) and tag.name in _HEADINGS
        )
        title = page.title if heading.name == "h1" else words_of(heading)
        anchor, quoted, names = section.get("id"), element, []
        if theorem := stated.get(id(element)):
            title, names = f"{theorem.number} ({theorem.title})", [theorem.title]
            anchor, quoted = element["id"], element.select("section")[0]
        elif page.chapter and (bold := find(element, "strong")):
            names = [words for words in map(words_of, bold) if not words.endswith(".")]
            anchor = next((term["id"] for b in bold for term in find(b, "term")), anchor)
        elif element.name == "dt" and element.get("id"):
            anchor = title = str(element["id"])
            names = [title.rpartition(".")[2]]
            quoted = element.find_next("p") or element
        elif (meaning := element.find_parent("dd")) and (
            term := meaning.find_previous_sibling("dt")
        ):
            anchor = term.get("id", anchor)
            if str(anchor).startswith("term-"):
                title, names = words_of(term), words_of(term).split(", ")
        elif entry := element.find_parent(["li", "div"], id=re.compile("^(ref|ex)-")):
            anchor = entry["id"]
        yield {
            "href": f"{page.name}#{anchor}",
            "page": "" if title == page.title else page.title,
            "title": title,
            "names": names,
            "text": _text(quoted),
        }


def replace_search(site: Path, pages: list[Page], search: Page) -> None:
    passages = [passage for page in pages for passage in _passages(page)]
    # A script, since a page that is opened from a folder cannot fetch data.
    index = f"const PASSAGES = {json.dumps(passages, ensure_ascii=False)};"
    (site / "searchindex.js").write_text(index, encoding="utf-8")
    shutil.copy(Path(__file__).with_suffix(".js"), site / "_static")
    for page in [*pages, search]:
        page.drop("searchtools.js", "language_data.js", "searchindex.js")
    for source in ("searchindex.js", "_static/search.js", f"_static/{SCRIPT}"):
        search.body.append(html(f'<script defer src="{source}"></script>'))
