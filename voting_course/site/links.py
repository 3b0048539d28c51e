"""Links from the chapters to theorems, glossary terms and references, and back again."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from bs4 import NavigableString, Tag

from voting_course.site.pages import Page, find, html, is_a, slug, words_of

# Text in these is not running prose, or is folded away, or is a link already.
_NOT_PROSE = {
    *("h1", "h2", "h3", "h4", "a", "code", "pre", "th", "details", "math", "cell"),
    *("admonition-title", "admonition-in-this-chapter", "voting-check", "script", "style"),
}
# The book also uses these in their everyday senses, so they are linked only where defined.
_EVERYDAY = {"edge", "ease", "floor", "lead", "loss", "sample", "signal"}
# A title that ends so is a name, which the prose may use. Other titles are sentences.
_NAME = re.compile(r"(?:The |\w+’s )?(.+ (?:theorem|bound|identity|rule|threshold))")
_BY_KIND = (
    r"(?<=\bthe )(?P<kind>theorem|lemma|proposition|corollary)\b"
    r"(?= on (?:an? |the )?(?P<topic>\w+)|)"
)


@dataclass(frozen=True)
class Theorem:
    """A theorem, lemma, proposition or corollary."""

    page: Page
    box: Tag
    number: str
    title: str

    def href(self, source: Page) -> str:
        return source.href(self.page.name, str(self.box["id"]))


def theorems(pages: list[Page]) -> Iterator[Theorem]:
    for page in pages:
        for box in find(page.body, "proof"):
            for number in map(words_of, find(box, "caption-number")):
                heading = words_of(find(box, "admonition-title")[0])
                yield Theorem(page, box, number, heading.removeprefix(number).strip()[1:-1])


def _prose(element: Tag) -> list[NavigableString]:
    """The pieces of text in which a link may be made, in reading order."""
    prose = []
    for child in element.children:
        if isinstance(child, NavigableString):
            prose.append(child)
        elif isinstance(child, Tag) and not is_a(child, _NOT_PROSE):
            prose += _prose(child)
    return prose


def _link_first(
    prose: list[NavigableString],
    pattern: re.Pattern[str],
    link: Tag,
    like: re.Match[str] | None = None,
) -> bool:
    """Make the first match, or the first like another, the text of `link`. Updates `prose`."""
    for place, text in enumerate(prose):
        for found in pattern.finditer(text):
            if like and (found[0], found.groups()) != (like[0], like.groups()):
                continue
            link.string = found[0]
            before, after = map(NavigableString, (text[: found.start()], text[found.end() :]))
            text.replace_with(before, link, after)
            prose[place : place + 1] = before, after
            return True
    return False


def _link_back(source: Page, entry: Tag, uses: dict[Page, str]) -> None:
    """End an entry with the chapters that use it. `uses` gives the anchor in each."""
    links = [
        f'<a href="{source.href(page.name, anchor)}" aria-label="Chapter {page.chapter}">'
        f"{page.chapter}</a>"
        for page, anchor in uses.items()
    ]
    if links:
        word = "Chapters" if len(links) > 1 else "Chapter"
        entry.append(html(f'<p class="uses">{word} {", ".join(links)}</p>'))


def link_theorems(chapters: list[Page], glossary: Page) -> None:
    """Link each paragraph's first mention of each theorem, and list them all in the glossary."""
    stated = list(theorems(chapters))
    named = {found[1].lower(): each for each in stated if (found := _NAME.fullmatch(each.title))}
    mention = re.compile("|".join([_BY_KIND, *(rf"\b{re.escape(name)}\b" for name in named)]), re.I)
    by_box = {id(theorem.box): theorem for theorem in stated}
    above: list[Theorem] = []
    for page in chapters:
        for part in find(page.body, "proof", "p", outside=_NOT_PROSE - {"details"}):
            linked = [by_box[id(part)]] if id(part) in by_box else []
            above += linked
            prose = _prose(part)
            for found in list(mention.finditer("\n".join(prose))):
                theorem = named.get(found[0].lower()) or _theorem_meant(found, page, above)
                if theorem and not any(theorem is other for other in linked):
                    link = html(f'<a href="{theorem.href(page)}" title="{theorem.number}"></a>')
                    _link_first(prose, mention, link, like=found)
                    linked.append(theorem)
    items = "".join(
        f'<li><a href="{theorem.href(glossary)}">{theorem.number}</a> {escape(theorem.title)}</li>'
        for theorem in stated
    )
    for section in glossary.body.select("section#theorems"):
        section.append(html(f'<ul class="theorems">{items}</ul>'))


def _theorem_meant(found: re.Match[str], page: Page, above: list[Theorem]) -> Theorem | None:
    """'The lemma' is the chapter's latest. 'The lemma on X' is the only one with X in its title."""
    alike = [each for each in above if each.number.startswith(found["kind"].title())]
    if found["topic"]:
        meant = [each for each in alike if found["topic"].lower() in each.title.lower().split()]
        return meant[0] if len(meant) == 1 else None
    return alike[-1] if alike and alike[-1].page is page else None


def link_terms(chapters: list[Page], glossary: Page) -> None:
    """Link each chapter's first use of a term to the glossary, and the glossary back.

    A chapter defines a term by setting it in bold. Before that chapter the word may have its
    everyday sense, so it is left alone.
    """
    prose = {page: _prose(page.body) for page in chapters}
    # Longer terms go first, so that "weighted majority" is not taken for a use of a shorter one.
    for entry in sorted(glossary.body.select("dt"), key=lambda dt: -len(words_of(dt))):
        names, meaning = words_of(entry).split(", "), entry.find_next_siblings("dd")[0]
        entry["id"] = anchor = f"term-{slug(names[0])}"
        pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(map(_forms, names))})(?![\w-])", re.I)
        bold = {
            page: [t for t in prose[page] if pattern.fullmatch(t) and t.find_parent("strong")]
            for page in chapters
        }
        start = next((place for place, page in enumerate(chapters) if bold[page]), 0)
        uses = {}
        for page in chapters[start:]:
            link = html(f'<a class="term" id="{anchor}"></a>')
            link["href"] = page.href(glossary.name, anchor)
            if not meaning.select(".math"):
                link["title"] = words_of(meaning)
            anywhere = [] if names[0].lower() in _EVERYDAY else prose[page]
            if _link_first(bold[page] or anywhere, pattern, link):
                uses[page] = anchor
                prose[page] = [text for text in prose[page] if text.parent]
        _link_back(glossary, meaning, uses)


def _forms(name: str) -> str:
    """A pattern for a term and its plural."""
    return re.sub("y$", "(?:y|ies)", re.escape(name)) + "s?"


def link_citations(chapters: list[Page], bibliography: Page) -> None:
    """Point each link to the bibliography at the one entry that it means, and that entry back."""
    entries = bibliography.body.select("li")
    cited: dict[int, dict[Page, str]] = {id(entry): {} for entry in entries}
    for entry in entries:
        authors_and_year = words_of(entry).partition(")")[0]
        entry["id"] = "ref-" + slug(words_of(name) if (name := entry.strong) else authors_and_year)
    for page in chapters:
        address = page.href(bibliography.name)
        for link in (link for link in find(page.body, "a") if link.get("href") == address):
            if len(meant := _entries_meant(words_of(link), entries)) == 1:
                anchor, citing = str(meant[0]["id"]), cited[id(meant[0])]
                link["href"] = page.href(bibliography.name, anchor)
                if page not in citing:
                    link["id"] = citing[page] = f"cite-{anchor}"
    for entry in entries:
        _link_back(bibliography, entry, cited[id(entry)])


def _entries_meant(text: str, entries: list[Tag]) -> list[Tag]:
    """By authors and year; or else the entry whose bold name is in `text`, or that holds `text`."""
    if year := re.search(r"\b\d{4}[a-z]?\b", text):
        authors = re.findall(r"\b[A-Z][\w-]+", text)
        pattern = ".*".join(rf"\b{author}\b" for author in authors) + rf"[^()]*\({year[0]}\)"
        return [entry for entry in entries if re.search(pattern, words_of(entry))]
    text = text.lower()
    named = [e for e in entries if e.strong and words_of(e.strong).lower().rstrip(".") in text]
    return named or [entry for entry in entries if text in words_of(entry).lower()]
