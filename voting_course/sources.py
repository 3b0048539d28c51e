"""Where the book's sources are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_HERE = Path(__file__).resolve().parent
ROOT = _HERE / "text" if (_HERE / "text").is_dir() else _HERE.parent


def notebooks() -> list[Path]:
    """The chapters, in order."""
    return sorted((ROOT / "chapters").glob("[0-9]*.ipynb"))
