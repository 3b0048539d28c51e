"""A slider step in Chromium: in a live JupyterLab beside `interact`, and in the built book."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Browser

from benchmarks.timing import Row, command, duration, verdict
from tools.browser import VOTING, jupyterlab, open_notebook, run_all_cells
from voting_course.chromium import chromium

STEPS, FRAME_SECONDS, MOST_BYTES = 30, 1 / 60, 500_000

CELLS = [
    """import ipywidgets, matplotlib.pyplot as plt, numpy as np, voting
from voting.display import Slider, explorer
grid = np.linspace(0, 1, 401)
axes = dict(xlim=(0, 1), ylim=(0, 1), xlabel="Each voter", ylabel="The vote")
def plot(ax, n):
    ax.plot([0, 1], [0, 1], "--")
    ax.plot(grid, voting.majority_accuracy(grid, n))
    ax.plot([0.6], [voting.majority_accuracy(0.6, n)], "o")
    return f"{n} voters"
""",
    'explorer("Curve", alt="Curve", controls={"n": Slider("n", 1, 201, 2, 1)}, **axes)(plot)',
    """@ipywidgets.interact(n=ipywidgets.IntSlider(1, min=1, max=201, step=2))
def _(n):
    _, ax = plt.subplots(figsize=(5, 3.4), subplot_kw=axes)
    ax.set_title(plot(ax, n))
    plt.show()
""",
]

# From the key press until the new picture is in the page.
LIVE_STEP = """async (handle) => {
  const output = handle.closest(".jp-OutputArea");
  const picture = () => output.querySelector("img, svg.voting")?.outerHTML;
  const before = picture(), start = performance.now();
  await new Promise((done) => {
    const watcher = new MutationObserver(() => {
      if (picture() && picture() !== before) { watcher.disconnect(); done(); }
    });
    watcher.observe(output, { subtree: true, childList: true, attributes: true });
    handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  });
  return (performance.now() - start) / 1000;
}"""

# From the input event until the new picture is laid out, for each stop of one slider.
STATIC_STEPS = """(input) => Array.from({ length: +input.max + 1 }, (_, stop) => {
  const start = performance.now();
  input.value = stop;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  document.querySelector(".marks").getBoundingClientRect();
  return (performance.now() - start) / 1000;
})"""


def _live(browser: Browser, folder: Path) -> Row:
    folder.mkdir()
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = new_notebook(cells=list(map(new_code_cell, CELLS)), metadata=kernel)
    nbformat.write(notebook, folder / "race.ipynb")
    with jupyterlab(folder) as lab:
        page = browser.new_page(viewport={"width": 1280, "height": 2000})
        open_notebook(page, lab, "race.ipynb")
        run_all_cells(page)
        page.locator(".widget-interact img").wait_for(timeout=120_000)
        times: list[list[float]] = [[], []]
        for _ in range(STEPS):
            for handle, taken in zip(page.locator(".noUi-handle").all(), times, strict=True):
                page.wait_for_timeout(200)
                taken.append(handle.evaluate(LIVE_STEP))
        page.close()
    ours, peer = map(median, times)
    return {
        "Work": "A slider step in JupyterLab",
        "Ours": duration(ours),
        "Peer": f"`interact` with matplotlib, {duration(peer)}",
        "Speed-up": f"{peer / ours:.1f}×",
        "Target": verdict("4×", peer / ours >= 4),
    }


def _static(browser: Browser, site: Path) -> Iterator[Row]:
    command(VOTING, "book", "--out", site)()
    page, steps, sizes = browser.new_page(), [], []
    for chapter in sorted(site.glob("chapters/[0-9]*.html")):
        page.goto(chapter.as_uri())
        page.evaluate("MathJax.startup.promise")
        slider = page.get_by_role("slider").first
        slider.scroll_into_view_if_needed()
        steps.append(median(slider.evaluate(STATIC_STEPS)))
        sizes.append(len(gzip.compress(chapter.read_bytes())))
    yield {
        "Work": "A slider step in the book's slowest explorer",
        "Ours": duration(max(steps)),
        "Target": verdict("one frame", max(steps) < FRAME_SECONDS),
    }
    yield {
        "Work": "The largest chapter, gzipped",
        "Ours": f"{max(sizes) / 1000:.0f} kB",
        "Target": verdict("500 kB", max(sizes) < MOST_BYTES),
    }


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder, chromium() as browser:
        yield _live(browser, Path(folder, "lab"))
        yield from _static(browser, Path(folder, "site"))
