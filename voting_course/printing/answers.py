"""Moving answers, hints and solutions to the back of the book, with page numbers both ways."""

from string import ascii_lowercase

from bs4 import Tag

from voting_course.site.pages import Page, find, html, set_classes, words_of


def page_link(anchor: str) -> str:
    """A link whose text will be the number of the page that it leads to."""
    return f'<a class="page" href="#{anchor}">000</a>'


def _entry(anchor: str, name: str, source: str) -> Tag:
    heading = f'<p class="entry-title"><strong>{name}</strong> (page {page_link(source)})</p>'
    return html(f'<div class="entry" id="{anchor}">{heading}</div>')


def take_answers(page: Page) -> list[Tag]:
    """Letter each question's options, and take out what they say when they are opened."""
    answers = []
    for count, question in enumerate(find(page.body, "voting-question"), start=1):
        number = f"{page.chapter}.{count}"
        question["id"] = anchor = f"question-{number}"
        find(question, "strong")[0].string = f"Question {number}."
        answer = _entry(f"answer-{number}", f"Question {number}", anchor)
        answer.get_attribute_list("class").append("mathjax_ignore")
        options = html('<ol class="options"></ol>')
        for letter, option in zip(ascii_lowercase, find(question, "details"), strict=False):
            wording, reason = find(option.extract(), "summary", "p")
            options.append(item := html("<li></li>"))
            item.string = words_of(wording)
            right = "correct" in reason["class"]
            verdict = "Right." if right else "Not so."
            find(reason, "strong")[0].string = f"({letter}) {item.string}. {verdict}"
            answer.insert(1 if right else len(answer), reason)
        if max(len(words_of(item)) for item in find(options, "li")) * len(options) < 70:
            set_classes(options, "options", "short")
        question.append(options)
        question.append(html(f'<p class="turn">Answer on page {page_link(f"answer-{number}")}</p>'))
        answers.append(answer)
    return answers


def take_folds(page: Page, kind: str) -> list[Tag]:
    """Take out each exercise's hint, or its solution."""
    entries = []
    for fold in find(page.body, kind):
        exercise = fold.find_previous_siblings(class_="exercise")[0]
        name, label = words_of(find(exercise, "caption-number")[0]), str(exercise["id"])
        entry = _entry(f"{kind}-{label}", name, label)
        entry.extend(list(fold.extract().contents))
        entries.append(entry)
        if not find(exercise, "turn"):
            exercise.append(html('<p class="turn"></p>'))
        way = f"<span>{kind.capitalize()} on page {page_link(f'{kind}-{label}')}</span>"
        find(exercise, "turn")[0].append(html(way))
    return entries
