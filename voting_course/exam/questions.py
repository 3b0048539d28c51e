"""Read an exam from its Markdown source, and draw the numbers of one version."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from voting_course.grading.secret import generator

_TITLE = re.compile(r"(.+) \(Chapter (\d+), (\d+) minutes\)")
_CODE = re.compile(r"^```python\n(.*?)^```$", re.M | re.S)
_MARK = re.compile(r"^[-*] (\d+) points?:", re.M)
_BLANK = re.compile(r"\[\[ (.+?)(?::\.(\d)f)? \]\]")
# Signs that a key, a comment or code would be printed as part of the question.
_STRAY = re.compile(rf"{_MARK.pattern}|^\W*key\W*$|```|~~~|<!--", re.M | re.I)
_TRIES = 20_000


@dataclass
class Part:
    text: str
    key: str

    @property
    def points(self) -> int:
        """The sum of the marking scheme, so that the two cannot disagree."""
        return sum(map(int, _MARK.findall(self.key)))


@dataclass
class Question:
    title: str
    chapter: int
    minutes: int
    code: str
    text: str
    parts: list[Part]

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)


@dataclass
class Exam:
    title: str
    #: What the first page says to students, and to those who mark.
    cover: Part
    questions: list[Question]

    @property
    def paper(self) -> list[Any]:
        """All that students see of it."""
        asked = [
            [one.title, one.minutes, one.text, [(part.text, part.points) for part in one.parts]]
            for one in self.questions
        ]
        return [self.title, self.cover.text, asked]

    @property
    def key(self) -> list[str]:
        return [self.cover.key, *(part.key for one in self.questions for part in one.parts)]


def read_exam(path: Path) -> Exam:
    try:
        text = path.read_text("utf-8-sig").replace("\xa0", " ")
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8. Save it in that encoding.") from None
    text = re.sub(r"[ \t]+$", "", re.sub(r"<!--.*?-->", "", text, flags=re.S), flags=re.M)
    opening, *sections = re.split(r"^## +", text, flags=re.M)
    title, _, opening = opening.strip().partition("\n")
    if not title.startswith("# ") or not sections:
        raise ValueError(f"{path} must start with `# Title`, and have a `## ` for each question.")
    where, questions = "the first page", list[Question]()
    try:
        shared, opening = _take_code(opening)
        cover = _part(opening)
        for section in sections:
            where, _, body = section.partition("\n")
            questions.append(_question(where, body, shared))
            if questions[-1].title in [question.title for question in questions[:-1]]:
                raise ValueError("another question has this title, and would get the same numbers.")
    except ValueError as error:
        raise ValueError(f"{path}, {where}: {error}") from None
    return Exam(title.removeprefix("# "), cover, questions)


def _question(heading: str, body: str, shared: str) -> Question:
    if not (found := _TITLE.fullmatch(heading)):
        raise ValueError("write the heading as `## Title (Chapter 5, 9 minutes)`.")
    stem, *texts = re.split(r"^### Part$", body, flags=re.M)
    code, stem = _take_code(stem)
    parts = list(map(_part, texts))
    if not parts or not all(part.points for part in parts):
        raise ValueError("it needs a `### Part`, and each key a line such as `- 2 points: ...`.")
    return Question(found[1], int(found[2]), int(found[3]), shared + code, _shown(stem), parts)


def _take_code(text: str) -> tuple[str, str]:
    return "".join(_CODE.findall(text)), _CODE.sub("", text)


def _part(source: str) -> Part:
    text, *keys = re.split(r"^### Key$", source, flags=re.M)
    if len(keys) != 1 or re.search("^#", keys[0], re.M):
        raise ValueError("each part needs one `### Key`, with no other heading inside it.")
    return Part(_shown(text), keys[0].strip())


def _shown(text: str) -> str:
    if found := _STRAY.search(text):
        raise ValueError(
            f"{found[0].strip()!r} stands in text that students would see. Check the headings "
            "and fences there."
        )
    return text.strip()


class _UnfitError(Exception):
    """These numbers will not do, so others are drawn."""


def _require(condition: object) -> None:
    if not condition:
        raise _UnfitError


def draw(question: Question, secret: str, version: str) -> Question:
    """The question with its blanks filled. Its numbers owe nothing to the other questions."""
    rng = generator(secret, "exam", question.title, version)
    # Tossed once, so that a conclusion goes either way equally often, however rare its numbers.
    coins = (rng.random(3) < 0.5).tolist()
    try:
        code = compile(question.code, question.title, "exec")
        for _ in range(_TRIES):
            space: dict[str, Any] = {"rng": rng, "coins": coins, "require": _require}
            try:
                exec(code, space)
                parts = [Part(_fill(p.text, space), _fill(p.key, space)) for p in question.parts]
                return replace(question, text=_fill(question.text, space), parts=parts)
            except _UnfitError:
                continue
    except Exception as error:
        raise ValueError(f"{question.title!r} fails in version {version}: {error!r}") from error
    raise ValueError(f"{question.title!r} met its requirements in none of {_TRIES:,} draws.")


def _fill(text: str, space: dict[str, Any]) -> str:
    def value(blank: re.Match[str]) -> str:
        result = eval(blank[1], space)
        if blank[2]:
            # A figure that lies near a half could fairly be rounded either way.
            _require(abs(result * 10 ** int(blank[2]) % 1 - 0.5) > 0.05)
            return f"{result:z.{blank[2]}f}"
        return f"{result:z.10g}" if isinstance(result, float) else str(result)

    if "[[" in _BLANK.sub("", text):
        raise ValueError("write a blank on one line, with its spaces, as [[ p ]] or [[ p:.3f ]]")
    return _BLANK.sub(value, text)
