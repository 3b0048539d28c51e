"""The reader's own Chromium, Chrome or Edge, driven by Playwright, and printing with it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from voting.errors import InputError

if TYPE_CHECKING:
    from playwright.sync_api import Browser, BrowserType, Page

NO_PLAYWRIGHT = 'a PDF needs Playwright: pip install "playwright>=1.45" (it is in the teach extra)'
NO_BROWSER = (
    "a PDF needs Chrome, Edge or Chromium: install one, or set CHROMIUM to the path of yours"
)
# The headless shell is Chromium without its windows and menus, and opens a page sooner.
_PROGRAMS = ("chromium-headless-shell", "chromium", "google-chrome", "chromium-browser")
# A channel is a browser in its usual place. None is the one from `playwright install`.
_CHANNELS = ("chrome", "msedge", None)
# Chromium's headless shell rounds the widths of letters to whole pixels, which changes the pages.
_FLAGS = ["--font-render-hinting=none"]
# Waits until the page is ready to print, and returns the first thing that is wrong with it.
_TYPESET = r"""async () => {
  await window.MathJax?.startup?.promise;
  // MathJax outlines each letter, and PDF viewers draw that hairline so thick that it looks bold.
  for (const g of document.querySelectorAll("mjx-container > svg > g")) g.style.stroke = "none";
  await Promise.all([...document.fonts].map((font) => font.load()));

  const lost = [...document.images].find((image) => image.complete && !image.naturalWidth);
  if (lost) return `the picture "${lost.alt}" does not open (${lost.src.slice(0, 80)})`;
  for (const { root, math, typesetRoot } of window.MathJax?.startup?.document?.math ?? []) {
    const fault = typesetRoot.querySelector("[data-mjx-error]")?.dataset.mjxError;
    if (fault) return `${fault}, in ${math}`;
    // MathJax sets a command that it does not know in red.
    const unknown = root.findNodes("mtext").find((n) => n.attributes.get("mathcolor") == "red");
    if (unknown?.getText().startsWith("\\")) return `${unknown.getText()} is unknown, in ${math}`;
  }
  // And it passes over a formula that is never closed.
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const settled = ".math, .mathjax_ignore, mjx-container, pre, code, script, style";
  for (let text; (text = texts.nextNode()); ) {
    const raw = text.data.match(/\\[([].{0,80}/s);
    const within = text.parentElement.closest(settled);
    if (raw && (!within || within.matches(".math"))) return `something is left open in ${raw[0]}`;
  }
}"""


@contextmanager
def chromium(*flags: str) -> Iterator["Browser"]:
    """A running browser. If something must be installed first, a FileNotFoundError says what."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise FileNotFoundError(NO_PLAYWRIGHT) from None
    with sync_playwright() as playwright:
        yield _launch(playwright.chromium, [*_FLAGS, *flags])


def _launch(launcher: "BrowserType", flags: list[str]) -> "Browser":
    from playwright.sync_api import Error

    launch = partial(launcher.launch, args=flags)
    if chosen := os.environ.get("CHROMIUM"):
        with suppress(Error):
            return launch(executable_path=shutil.which(chosen) or chosen)
        raise FileNotFoundError(f"{NO_BROWSER}. It is now {chosen}, which did not start")
    for program in _PROGRAMS:
        if path := shutil.which(program):
            with suppress(Error):
                return launch(executable_path=path)
    for channel in _CHANNELS:
        with suppress(Error):
            return launch(channel=channel)
    raise FileNotFoundError(NO_BROWSER)


@contextmanager
def typeset(browser: "Browser", file: Path) -> Iterator["Page"]:
    """An HTML file, open offline and ready to print, with its formulas set and its fonts loaded."""
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.emulate_media(media="print")
        page.goto(file.resolve().as_uri(), timeout=0)
        if error := page.evaluate(_TYPESET):
            raise InputError(f"{file.stem} cannot be printed: {error}")
        yield page


def print_page(page: "Page") -> bytes:
    """An open page as a PDF. Its `@page` rule gives the paper."""
    return page.pdf(prefer_css_page_size=True, print_background=True)


def to_pdf(browser: "Browser", file: Path) -> bytes:
    """Print an HTML file."""
    with typeset(browser, file) as page:
        return print_page(page)
