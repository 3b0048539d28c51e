"""The book's other pages, as JupyterLab can show them without Sphinx."""

import inspect
import re
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

_AUTODOC = re.compile(r"^```\{eval-rst\}\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def _entry(name: str, thing: Any) -> str:
    """What help() would say, under a heading."""
    call = ""
    if callable(thing):
        signature = inspect.signature(thing)
        plain = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
        call = f"{name}{inspect.Signature([p for p in plain if p.name != 'self'])}\n\n"
    text = f"### `{name}`\n\n```text\n{call}{inspect.getdoc(thing)}\n```\n"
    if inspect.isclass(thing):
        for member, value in vars(thing).items():
            is_method = inspect.isroutine(value) or isinstance(value, property)
            if is_method and value.__doc__ and not member.startswith("_"):
                text += "\n#" + _entry(f"{name}.{member}", getattr(thing, member))
    return text


def for_lab(page: Path) -> str:
    """The page, with docstrings where the book collects them, and titles on its bare links."""

    def docstrings(block: re.Match[str]) -> str:
        names = re.findall(r"^\.\. auto\w+:: (\S+)", block[1], re.MULTILINE)
        return "\n".join(_entry(name, resolve_name(name)) for name in names)

    def titled(link: re.Match[str]) -> str:
        text = (page.parent / link[1]).read_text(encoding="utf-8")
        return f"[{re.findall('^# (.*)', text, re.MULTILINE)[0]}]({link[1]}"

    text = re.sub(r"\[\]\(([^)#]+\.md)", titled, page.read_text(encoding="utf-8"))
    return _AUTODOC.sub(docstrings, text)
