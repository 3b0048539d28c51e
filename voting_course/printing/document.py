"""The built pages as one HTML document, with nothing left that folds or moves."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urljoin, urlsplit

import yaml
from bs4 import Tag
from jinja2 import Environment, FileSystemLoader

from voting_course.fonts import FONTS
from voting_course.offline_maths import SCRIPT
from voting_course.printing.answers import page_link, take_answers, take_folds
from voting_course.printing.pictures import set_pictures
from voting_course.site.pages import Page, find, html, markup_of, set_classes, words_of
from voting_course.sources import ROOT

_HERE = Path(__file__).parent
SHEET = "chapters/formulas.html"
_TEX = re.compile(r"\\\w*|[{}^_]")
# The comment that a notebook shows in place of a folded cell.
_FOLDED_LINE = re.compile(r'<span class="c1"># The \S+ code\. Running it[^<]*</span>\n+')
_FOR_SCREENS = "script", "style", "headerlink", "voting-check", "toctree-wrapper", "arc"


@dataclass(frozen=True)
class Heading:
    """A line of the contents."""

    level: Literal["part", "chapter", "section"]
    title: str
    anchor: str = ""
    number: int | None = None

    @property
    def full_title(self) -> str:
        return f"{self.number}. {self.title}" if self.number else self.title


def whole_book(site: Path, repository: str | None) -> tuple[str, list[Heading]]:
    """The document and its contents. The manual is left out: it is for use at a keyboard."""
    contents = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    landing = Page(site, site / f"{contents['root']}.html")
    parts = {
        part["caption"]: [
            Page(site, site / f"{entry['file']}.html")
            for entry in part["chapters"]
            if entry["file"].startswith("chapters/")
        ]
        for part in contents["parts"]
    }
    pages = [landing, *(page for part in parts.values() for page in part)]
    for page in pages:
        for element in find(page.body, *_FOR_SCREENS):
            element.decompose()
        _join_links(page, {page.name for page in pages})
        _show_code(page)
        set_pictures(page)
        _give_pages(page)
        _keep_short_things_whole(page)

    cover = {
        "title": find(landing.body, "h1")[0].extract(),
        "subtitle": find(landing.body, "p")[0].extract(),
        "picture": find(landing.body, "drawing")[0].extract(),
    }
    preface = _preface(landing)
    headings = [Heading("chapter", "Preface", _anchor(landing))]
    for caption, part in parts.items():
        if any(page.chapter for page in part):
            headings.append(Heading("part", caption))
            headings += (heading for page in part for heading in _headings(page))
    chapters = [page for page in pages if page.chapter]
    reference = [page for page in pages[1:] if not page.chapter]
    # The sheet comes last, where it is easy to find.
    reference.sort(key=lambda page: page.name == SHEET)
    back = {
        "Answers to the questions": [take_answers(page) for page in chapters],
        "Hints": [take_folds(page, "hint") for page in chapters],
        "Solutions": [take_folds(page, "solution") for page in chapters],
    }
    headings.append(Heading("part", "At the back"))
    headings += (Heading("chapter", title, title.split()[0].lower()) for title in back)
    headings += (Heading("chapter", page.title, _anchor(page)) for page in reference)
    markup = _render(
        site,
        "book.html",
        cover=cover,
        preface=preface,
        headings=headings,
        chapters=chapters,
        back=back,
        reference=reference,
        repository=repository,
    )
    return markup, headings


def sheet_alone(site: Path) -> str:
    sheet = Page(site, site / SHEET)
    for element in find(sheet.body, *_FOR_SCREENS):
        element.decompose()
    for link in find(sheet.body, "a"):
        del link["href"]
    return _render(site, "frame.html", sheet=sheet)


def _render(site: Path, template: str, **values: Any) -> str:
    environment = Environment(loader=FileSystemLoader(_HERE), autoescape=True)
    environment.filters["markup"] = markup_of
    document = environment.get_template(template).render(
        config=yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8")),
        static=(site / "_static").resolve().as_uri(),
        fonts=FONTS.as_uri(),
        mathjax=SCRIPT,
        **values,
    )
    return _FOLDED_LINE.sub("", document)


def _anchor(page: Page | str, name: str = "") -> str:
    """An id that no other page has, and that is short enough for a name in a PDF."""
    return f"{name[:80]}_{Path(page if isinstance(page, str) else page.name).stem}"


def _join_links(page: Page, printed: set[str]) -> None:
    """Make links lead within the document. One to a file that is not in it names the file."""
    for element in page.body.find_all(id=True):
        # Every proof has this id, by which text.css knows it.
        if element["id"] != "proof":
            element["id"] = _anchor(page, str(element["id"]))
    page.body["id"] = _anchor(page)
    # A section may begin, empty, on the page before its heading.
    for heading in find(page.body, "h2", "h3"):
        heading["id"] = heading.find_parents("section")[0].attrs.pop("id")
    for link in find(page.body, "a"):
        target = urlsplit(urljoin(page.name, str(link["href"])))
        if target.scheme:
            continue
        if target.path in printed:
            link["href"] = f"#{_anchor(target.path, target.fragment)}"
            continue
        # Besides the manual, the book links only to the data that it ships.
        manual = target.path.startswith("docs/")
        file = (
            Path(target.path).with_suffix(".md") if manual else Path("data", Path(target.path).name)
        )
        link.insert_after(" (", html(f"<code>{file.as_posix()}</code>"), ")")
        link.unwrap()


def _show_code(page: Page) -> None:
    """Unfold what a reader needs. Code that only imports or draws is left to the notebook."""
    for cell in find(page.body, "tag_hide-input"):
        if find(cell, "img") or words_of(find(cell, "summary")[0]).endswith("this chapter"):
            find(cell, "fold")[0].decompose()
        else:
            cell.insert(0, find(cell, "fold")[0])
        if not find(cell, "cell_input", "cell_output"):
            cell.decompose()
    for fold in page.body.find_all("details", class_="fold"):
        fold.name, title = "div", find(fold, "summary")[0]
        title.name = "p"
        title["class"] = "fold-title"
        if {"code", "hint", "solution"} & set(fold["class"]):
            title.decompose()


def _give_pages(page: Page) -> None:
    """Where the web book lists the chapters that use a term or a source, give the pages."""
    for uses in find(page.body, "uses"):
        links = [page_link(str(link["href"])[1:]) for link in find(uses, "a")]
        word = "Pages" if len(links) > 1 else "Page"
        uses.replace_with(html(f'<p class="uses">{word} {", ".join(links)}</p>'))
    for theorem in (item for listed in find(page.body, "theorems") for item in find(listed, "li")):
        theorem.append(html(page_link(str(find(theorem, "a")[0]["href"])[1:])))
    for name in find(page.body, "name") if page.name == SHEET else []:
        link = find(name, "a")[0]
        link.wrap(html("<span></span>")).extend([", p. ", html(page_link(str(link["href"])[1:]))])


def _keep_short_things_whole(page: Page) -> None:
    """Chromium would split a few lines of text or code, and leave one alone on the next page."""
    short = [p for p in find(page.body, "p") if len(_TEX.sub("", p.text)) < 320]
    blocks = find(page.body, "cell_input", "stream")
    short += (block for block in blocks if markup_of(block).count("\n") < 16)
    for element in short:
        set_classes(element, *element.get_attribute_list("class"), "whole")


def _preface(landing: Page) -> Tag:
    """The landing page, without its way in and its advice on reading at a screen."""
    for figure in find(landing.body, "figure"):
        figure.decompose()
    find(landing.body, "p")[0].decompose()
    for advice in landing.body.select("section:has(> [id^=how-to-read-it])"):
        advice.decompose()
    return find(landing.body, "section")[0]


def _headings(page: Page) -> list[Heading]:
    title = page.title.removeprefix(f"Chapter {page.chapter} ")
    return [
        Heading("chapter", title, _anchor(page), page.chapter),
        *(
            Heading("section", words_of(heading), str(heading["id"]))
            for heading in find(page.body, "h2")
        ),
    ]
