"""Keep a reader's folder up to date with the course, and never overwrite their work.

A hidden file in the folder has a line for each file that we have given: a digest of its bytes,
which tells us when the course has changed, a digest of its text, which tells us whether the reader
has changed it, and its name. The first release kept no such record, so we ship its lines.
"""

import json
import os
from collections.abc import Iterator, Mapping
from hashlib import sha256
from importlib.resources import files
from itertools import count
from pathlib import Path

RECORD = ".voting-lab"


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:20]


def _text_digest(name: str, content: bytes) -> str:
    """A digest of what a reader can type. To open, run and save a notebook leaves it the same."""
    if not name.endswith(".ipynb"):
        return _digest(content.replace(b"\r\n", b"\n"))
    try:
        typed = ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError):
        return _digest(content)
    return _digest(json.dumps(list(filter(None, typed))).encode())


def _record(folder: Path) -> list[list[str]]:
    text = files("voting_course").joinpath("first_copies.txt").read_text("utf-8")
    if (folder / RECORD).exists():
        text += (folder / RECORD).read_text("utf-8", "replace")
    return [words for line in text.splitlines() if len(words := line.split(" ", 2)) == 3]


def given(folder: Path) -> list[str]:
    """The names of the files that we have ever given, whether or not they are still there."""
    return list(dict.fromkeys(line[2] for line in _record(folder)))


def _places(path: Path) -> Iterator[Path]:
    yield path
    for number in count(1):
        yield path.with_stem(f"{path.stem}-new{number if number > 1 else ''}")


def _is_free(path: Path, ours: set[str]) -> bool:
    if not os.path.lexists(path):
        return True
    plain = path.is_file() and not path.is_symlink()
    return plain and _text_digest(path.name, path.read_bytes()) in ours


def update(folder: Path, course: Mapping[str, bytes]) -> list[str]:
    """Write what is missing, refresh what is untouched, and put the rest beside the reader's.

    Returns what to tell the reader.
    """
    refreshed, offers, record = [], [], _record(folder)
    for name, content in course.items():
        path, version, text = folder / name, _digest(content), _text_digest(name, content)
        earlier = [line for line in record if line[2] == name]
        if os.path.lexists(path) and earlier and earlier[-1][0] == version:
            continue
        ours = {text, *(line[1] for line in earlier)}
        place = next(place for place in _places(path) if _is_free(place, ours))
        if place != path:
            beside = place.relative_to(folder).as_posix()
            offers.append(f"Your {name} is kept as it is. The course's new version is {beside}.")
        elif path.exists() and path.read_bytes() != content:
            refreshed.append(name)
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(content)
        with (folder / RECORD).open("a", encoding="utf-8") as file:
            file.write(f"{version} {text} {name}\n")
    if refreshed:
        return [f"Brought up to date, as you had not edited them: {', '.join(refreshed)}.", *offers]
    return offers
