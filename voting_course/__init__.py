"""The `voting` command and what it runs."""

import sys

# nbformat imports jsonschema, which takes over a second to load this optional grammar of addresses.
# Notebooks do not use it, and None tells Python that it is not installed.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
