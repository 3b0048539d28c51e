"""The polls of teaching/misconceptions.md, for the slides and the quizzes."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from voting_course.sources import ROOT

POLLS = ROOT / "teaching" / "misconceptions.md"
_POLL = re.compile(
    r"(\d+)\.\s([^\n]+)\n\n(.+?)\n\n(A\. .+?)\n\n\*\*([A-Z])\.\*\* (.+?)\s+Chapter\s(\d+),\s\".+",
    re.DOTALL,
)


@dataclass(frozen=True)
class Poll:
    """The texts are Markdown. `misconception` gives the answer away, so show it only afterwards."""

    number: int
    misconception: str
    question: str
    options: tuple[str, ...]
    right: int
    explanation: str
    chapter: int


def read_polls(path: Path = POLLS) -> dict[int, Poll]:
    """Each poll, by its number."""
    polls = {}
    for section in re.split(r"(?m)^#{2,}\s*", path.read_text("utf-8-sig"))[1:]:
        heading = section.partition("\n")[0]
        where = f"The poll '{heading}' in {path}"
        if not (found := _POLL.fullmatch(section)):
            raise ValueError(
                f"{where} needs a numbered title and three paragraphs: the question, options such "
                'as "A. 80 · B. 70", and an answer such as \'**B.** Why. Chapter 1, "Section".\''
            )
        number, title, question, line, letter, why, chapter = (
            " ".join(part.split()) for part in found.groups()
        )
        options = line.split(" · ")
        letters = list(ascii_uppercase[: len(options)])
        if [option[:3] for option in options] != [f"{x}. " for x in letters]:
            raise ValueError(f"{where} must letter its options from A, with ' · ' between them.")
        if letter not in letters:
            raise ValueError(f"{where} gives the answer {letter}, but has no such option.")
        if int(number) in polls:
            raise ValueError(f"{where} has the number of an earlier poll.")
        texts = tuple(option[3:] for option in options)
        polls[int(number)] = Poll(
            int(number), title, question, texts, letters.index(letter), why, int(chapter)
        )
    return polls
