"""Read a text file that an instructor has saved."""

from contextlib import suppress
from pathlib import Path


def read_text(path: Path) -> str:
    with suppress(UnicodeError):
        # UTF-16 can pass for UTF-8, with a zero beside each letter.
        if "\0" not in (text := path.read_text("utf-8-sig")):
            return text
    raise ValueError(f"{path} is not UTF-8. Save it as UTF-8.")
