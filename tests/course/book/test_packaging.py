"""What is installed, by pip and by conda."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, version

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from voting_course.sources import ROOT, notebooks

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def wanted(lines):
    requirements = [Requirement(line) for line in lines]
    return {each.name.removesuffix("-base"): each.specifier for each in requirements}


def imported_modules(code):
    """The top-level modules that some code imports, at once or through `Lazy`."""
    names = []
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Import():
                names += [alias.name for alias in node.names]
            case ast.ImportFrom(module=name, level=0):
                names.append(name)
            case ast.Call(func=ast.Name("Lazy" | "import_module"), args=[ast.Constant(name)]):
                names.append(name)
    return {name.partition(".")[0] for name in names}


def undeclared(modules, requirements):
    """The third-party modules that none of these requirements provides."""
    declared = {canonicalize_name(name) for name in wanted(requirements)}
    providers = packages_distributions()
    third_party = modules - sys.stdlib_module_names - {"voting", "voting_course"}
    missing = set()
    for module in third_party:
        if declared.isdisjoint(map(canonicalize_name, providers.get(module, []))):
            missing.add(module)
    return missing


@pytest.mark.parametrize(("package", "extras"), [("voting", []), ("voting_course", ["teach"])])
def test_every_library_that_is_imported_is_declared(package, extras):
    requirements = list(PROJECT["dependencies"])
    for extra in extras:
        requirements += PROJECT["optional-dependencies"][extra]
    modules = set()
    for path in (ROOT / package).rglob("*.py"):
        modules |= imported_modules(path.read_text("utf-8"))
    assert "numpy" in modules
    assert undeclared(modules, requirements) == set()


def test_an_undeclared_import_would_be_found():
    code = "import os, yaml\ndef f():\n    from bs4.element import Tag\nx = Lazy('scipy.special')"
    assert undeclared(imported_modules(code), ["PyYAML>=6"]) == {"bs4", "scipy"}


def test_conda_asks_for_what_pip_does():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    assert "--editable ." in pip["pip"]
    # Binder reads no other form of this line, and would start from an older Python.
    conda.remove(f"python={PROJECT['requires-python'].removeprefix('>=')}")
    listed = wanted(conda + [line for line in pip["pip"] if not line.startswith("-")])
    assert listed == wanted([*PROJECT["dependencies"], "pip"])


def test_every_requirement_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = dict(line.lower().replace("_", "-").split("==") for line in lines if line[0] != "#")
    extras = PROJECT["optional-dependencies"]
    for name, allowed in wanted(PROJECT["dependencies"] + extras["dev"] + extras["teach"]).items():
        assert pins[name] in allowed, name


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, voting; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {"matplotlib", "pandas", "scipy", "sklearn", "IPython", "ipywidgets"}


def test_reading_a_notebook_loads_no_grammar_of_addresses():
    code = "import sys, voting_course.reveal; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "jsonschema" in loaded
    assert "lark" not in loaded


def test_the_reference_lists_every_public_name():
    import voting

    reference = (ROOT / "docs/api.md").read_text()
    assert [name for name in voting.__all__ if f":: voting.{name}\n" not in reference] == []


def test_the_wheel_holds_no_problem_set(wheel):
    sets = {path.read_bytes() for path in ROOT.glob("teaching/sets/*")}
    assert sets
    assert not [
        name
        for name in wheel.namelist()
        if re.search("teaching/(sets|exam)", name) or wheel.read(name) in sets
    ]
    assert {name.split("/")[0] for name in wheel.namelist()} == {
        "voting",
        "voting_course",
        f"voting_ensembles-{version('voting-ensembles')}.dist-info",
    }


def test_the_wheel_builds_the_book_and_hands_out_the_chapters(installed, site, tmp_path):
    installed(tmp_path, "lab", "--copy-only")
    for notebook in notebooks():
        assert (site / "chapters" / f"{notebook.stem}.html").exists()
        assert (tmp_path / "voting-course" / notebook.name).exists()
