"""`voting book`: build the book from the chapters' stored outputs, and serve it."""

import argparse
import gc
import webbrowser
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_book.cli import main as jupyter_book

from voting.auditing.outputs import write_outputs
from voting_course.edition import for_student
from voting_course.site.finish import finish
from voting_course.site.notebooks import binder_address
from voting_course.sources import copy_book, notebooks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="only write the site to DIR")
    parser.add_argument("--port", type=int, default=0, help="port to serve on (default: any free)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--repository", metavar="URL", help="the course's public repository, for links to Binder"
    )


def downloads() -> dict[str, str]:
    """The notebook that each chapter's page offers, by file name."""
    return {path.name: for_student(path) for path in notebooks()}


def build(sources: Path, binder: str | None = None) -> Path:
    """Build the book in `sources`, with warnings as errors, and return the site's folder."""
    options = [str(sources), "-W", "-n", "--keep-going", "-q"]
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as log:
        try:
            jupyter_book.build(options, standalone_mode=False)
        except (RuntimeError, SystemExit) as error:
            if isinstance(error.__cause__, KeyboardInterrupt):
                raise error.__cause__ from None
            raise ValueError(
                f"the book did not build:\n{log.getvalue().strip() or error}"
            ) from None
    site = sources / "_build" / "html"
    finish(site, downloads(), binder)
    return site


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def server(site: Path, port: int = 0) -> ThreadingHTTPServer:
    """A server for the site that only this computer can reach."""
    return ThreadingHTTPServer(("127.0.0.1", port), partial(_QuietHandler, directory=str(site)))


def run(arguments: argparse.Namespace) -> None:
    out = arguments.out
    if out and out.exists() and any(out.iterdir()) and not (out / ".buildinfo").exists():
        raise ValueError(f"{out} holds files that are not a built book; give --out a new folder")
    if not 0 <= arguments.port < 2**16:
        raise ValueError(f"--port must be between 0 and 65535; got {arguments.port}")
    binder = binder_address(arguments.repository) if arguments.repository else None
    # A build makes millions of objects that it keeps, and the collector would go over them often.
    gc.set_threshold(100_000)
    print("Building the book...", flush=True)
    with TemporaryDirectory() as folder:
        copy_book(Path(folder))
        site = build(Path(folder), binder)
        if out:
            out.mkdir(parents=True, exist_ok=True)
            files = (path for path in site.rglob("*") if path.is_file())
            write_outputs(
                out, {path.relative_to(site).as_posix(): path.read_bytes() for path in files}
            )
            print(f"The book is at {out / 'index.html'}")
            return
        with server(site, arguments.port) as serving:
            address = f"http://127.0.0.1:{serving.server_port}/"
            print(f"The book is at {address} (Ctrl+C stops it)", flush=True)
            if not arguments.no_browser:
                webbrowser.open(address)
            serving.serve_forever()
