"""The package as a whole: its layers, and what importing it needs."""

import ast
import subprocess
import sys
from pathlib import Path

import relang

#: A module imports from its own folder, and from those in the layers after it.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"smt"},
    {"phylogeny", "adapt"},
    {"models", "factored"},
    {"backends"},
    {"lm", "trees"},
    {"text", "datasets"},
    {"_util"},
    {"errors"},
]


def test_imports_point_down():
    depth, root = {name: i for i, layer in enumerate(LAYERS) for name in layer}, Path(relang.__file__).parent
    wrong = []
    for path in set(root.rglob("*.py")) - {root / "__init__.py"}:
        own = path.relative_to(root).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "relang":
                used = f"{node.module}.{node.names[0].name}".split(".")[1]
                if used not in (own, "__version__") and depth[used] <= depth[own]:
                    wrong.append((path.name, node.module))
    assert wrong == []


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_importing_loads_nothing_heavy():
    assert python("import sys, relang; print({'numpy', 'pandas', 'Bio', 'numba'} & set(sys.modules))") == "set()\n"


def test_help_and_import_star_work_without_the_extras():
    without = "import sys; sys.modules.update(sacrebleu=None, distributed=None, kenlm=None); "
    assert "learn_transliterator(" in python(without + "import relang; from relang import *; help(relang)")
