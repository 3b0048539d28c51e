"""Time the public calls beside their peers, and write the tables in docs/performance.md."""

import argparse
import sys
from importlib import import_module

from benchmarks.page import PAGE, machine, table, with_table

# A group is a module of this package whose `rows()` yields one dictionary for each table row.
GROUPS = ["accuracies", "votes", "audit", "scaling", "commands", "explorers"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)")
    add("--no-write", action="store_true", help="only print the results")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)!r}; choose from {', '.join(GROUPS)}")

    failed = False
    for group in arguments.groups or GROUPS:
        print(f"\n{group}", flush=True)
        rows = []
        try:
            for row in import_module(f"benchmarks.{group}").rows():
                print("  " + " | ".join(filter(None, row.values())), flush=True)
                rows.append(row)
        except ValueError as error:
            print(f"  {error}\n  The table for {group} is left as it was.", file=sys.stderr)
            failed = True
            continue
        if not arguments.no_write:
            page, text = PAGE.read_text(encoding="utf-8"), f"{table(rows)}\n\n{machine()}"
            PAGE.write_text(with_table(page, group, text), encoding="utf-8")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
