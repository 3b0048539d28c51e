"""The book's figures and explorers, refitted to a slide."""

import gzip
import json
import math
import re
from base64 import b64decode, b64encode
from uuid import NAMESPACE_OID, uuid5

# The room that deck.css gives a picture, and the smallest lettering allowed in it, in pixels.
WIDTH, HEIGHT = 810, 690
SMALLEST = 20

_TITLE_LINE = re.compile(
    r'<text style="font-weight: 700;[^"]*"[^>]* transform="(?:translate\(|rotate\(-0 )'
    r'3\.6 ([\d.]+)\)">[^<]*</text>'
)
_SIZE = re.compile(r'viewBox="0 0 ([\d.]+) ([\d.]+)"')


def _refit(svg: str) -> str:
    """Cut off the title, which the slide has, and enlarge any lettering that would be too small."""
    top = max((float(baseline) + 3 for baseline in _TITLE_LINE.findall(svg)), default=0)
    width, bottom = map(float, _SIZE.findall(svg)[0])
    height = bottom - top
    least = math.ceil(10 * SMALLEST / min(WIDTH / width, HEIGHT / height)) / 10
    svg = _SIZE.sub(f'viewBox="0 {top:g} {width:g} {height:g}"', _TITLE_LINE.sub("", svg), count=1)
    return re.sub(r"(?<=font-size: )[\d.]+", lambda size: f"{max(float(size[0]), least):g}", svg)


def figure(html: str) -> str:
    """Inline SVG, from the image that a chapter stores."""
    svg = b64decode(re.findall(r'base64,([^"]+)', html)[0]).decode()
    # Figures share the ids of their hatches, and a hatch on a hidden slide is not drawn.
    own = uuid5(NAMESPACE_OID, svg).hex[:8]
    return re.sub(r'( id="|url\(#|href="#)', rf"\1f{own}", _refit(svg))


def explorer(html: str) -> str:
    """The explorer that a chapter stores, with its picture refitted."""

    def repack(packed: re.Match[str]) -> str:
        states = json.loads(gzip.decompress(b64decode(packed[0])))
        states["svg"] = _refit(states["svg"])
        return b64encode(gzip.compress(json.dumps(states).encode(), 4, mtime=0)).decode()

    return re.sub(r'(?<=data-frames=")[^"]+', repack, html)
