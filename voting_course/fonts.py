"""The book's typefaces, STIX and DejaVu, come with matplotlib."""

from pathlib import Path

import matplotlib as mpl

FONTS = Path(mpl.get_data_path(), "fonts", "ttf")
