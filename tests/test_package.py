"""The package as a whole: its layers, and what importing it needs."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import pytest

import relang

ROOT = Path(relang.__file__).parent

#: A module imports from its own package, and from those in the layers after it.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"smt"},
    {"tasks"},
    {"phylogeny"},
    {"adapt"},
    {"training", "factored", "alignment"},
    {"backends"},
    {"lm"},
    {"trees"},
    {"datasets"},
    {"text"},
    {"_util"},
    {"files"},
    {"errors"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


class Import(NamedTuple):
    importer: str
    module: str
    name: str | None
    in_function: bool


def module_name(path):
    return ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in ROOT.rglob("*.py")}


def imports_in(node, importer, in_function=False):
    """What runs, so not what stands under TYPE_CHECKING. ``from package import module`` is an import of the module."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from (Import(importer, alias.name, None, in_function) for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        for alias in node.names:
            whole = f"{node.module}.{alias.name}"
            is_module = whole in MODULES and not defines(node.module, alias.name)
            yield Import(importer, *((whole, None) if is_module else (node.module, alias.name)), in_function)
    for child in ast.iter_child_nodes(node):
        yield from imports_in(child, importer, in_function or isinstance(node, ast.FunctionDef))


def defines(package, name):
    """Whether a package's attribute is something other than its module of that name, as `nearest` is."""
    return not isinstance(getattr(import_module(package), name, sys), ModuleType)


def is_thin_method(found):
    """`lm.suggest` and its like import the tasks when they are called."""
    return found.in_function and found.importer.startswith("relang.lm.") and found.module.startswith("relang.tasks")


@pytest.fixture(scope="module")
def imports():
    everything = (
        found for name, path in MODULES.items() for found in imports_in(ast.parse(path.read_text("utf-8")), name)
    )
    return [found for found in everything if found.module.startswith("relang.") and not is_thin_method(found)]


def is_inside(module, package):
    return f"{module}.".startswith(f"{package}.")


def test_imports_point_down(imports):
    def points_up(found):
        own, used = (name.split(".")[1] for name in (found.importer, found.module))
        return used != own and DEPTH[used] <= DEPTH[own]

    assert [found for found in imports if found.importer != "relang" and points_up(found)] == []


def test_outsiders_take_only_what_a_package_exports(imports):
    def is_private(found):
        if MODULES[found.module].name == "__init__.py":
            package, name = found.module, found.name
        else:  # A package exports a whole module by listing its name.
            package, _, name = found.module.rpartition(".")
        if name is None or is_inside(found.importer, package):
            return False
        return name not in getattr(import_module(package), "__all__", ()) or (
            package != found.module and defines(package, name)
        )

    assert [f"{one.importer}: {one.module} {one.name}" for one in imports if is_private(one)] == []


def test_imports_form_no_circle(imports):
    needs = defaultdict(set)
    for found in imports:
        needs[found.importer].add(found.module)
    assert len(list(TopologicalSorter(needs).static_order())) > 100  # A circle raises an error that names it.


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for name, path in MODULES.items():
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(name)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_importing_loads_nothing_heavy():
    assert python("import sys, relang; print({'numpy', 'pandas', 'Bio', 'numba'} & set(sys.modules))") == "set()\n"


def test_help_and_import_star_work_without_the_extras():
    without = "import sys; sys.modules.update(sacrebleu=None, distributed=None, kenlm=None, pyarrow=None); "
    assert "learn_transliterator(" in python(without + "import relang; from relang import *; help(relang)")
