"""Imports point down and make no circle, and private names stay at home."""

import ast
import graphlib
from pathlib import Path

import pytest

import gridpath

PACKAGE = Path(gridpath.__file__).parent
MODULES = sorted(PACKAGE.rglob("*.py"))
LAYERS = [
    {"__main__", "freezing"},
    {"cli"},
    {"batching", "stress"},
    {"judges"},
    {"pictures", "generate"},
    {"formats"},
    {"queries"},
    {"grid"},
    {"solvers"},
    {"engine"},
    {"model"},
    {"kernels"},
    {"jit"},
    {"errors"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
PUBLIC_DEPTH = DEPTH["pictures"]  # a layer above this may use `gridpath.solve` and the like
PUBLIC_BUT_UNDERSCORED = {"_replace", "_asdict", "_fields", "_field_defaults", "_exit", "_thread"}


def is_private(name):
    return name.startswith("_") and not name.endswith("_") and name not in PUBLIC_BUT_UNDERSCORED


def imported_names(source):
    """Every import counts, inside a function or under TYPE_CHECKING too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def upward_imports(part, source):
    for name in imported_names(source):
        package, other, *_ = *name.split("."), None
        is_down = DEPTH.get(other, PUBLIC_DEPTH) > DEPTH[part]
        if package == "gridpath" and other != part and not is_down:
            yield name


def find_circle(sources):
    """Given each module's source by its name, return some that import each other, or []."""
    graph = {
        module: {
            name if name in sources else name.rpartition(".")[0] for name in imported_names(source)
        }
        for module, source in sources.items()
    }
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return sorted({*error.args[1]})
    return []


def foreign_names(source):
    """Private attributes and imports that the module uses but does not define."""
    nodes = list(ast.walk(ast.parse(source)))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.id for node in nodes if isinstance(node, ast.Name)}
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    selves = ("self", "cls", "super()")
    own |= {node.attr for node in attributes if ast.unparse(node.value) in selves}
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    return [*filter(is_private, {node.attr for node in attributes} - own | imported)]


@pytest.mark.parametrize("path", MODULES[1:], ids=lambda path: str(path.relative_to(PACKAGE)))
def test_imports_point_down_and_nothing_private_is_borrowed(path):
    part, source = path.relative_to(PACKAGE).parts[0].removesuffix(".py"), path.read_text("utf-8")
    assert [*upward_imports(part, source)] == []
    assert foreign_names(source) == []


def test_no_modules_import_each_other_in_a_circle():
    names = [".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in MODULES]
    sources = {
        name.removesuffix(".__init__"): path.read_text("utf-8")
        for name, path in zip(names, MODULES, strict=True)
    }
    del sources["gridpath"]  # It names every public function, and imports each on first use.
    assert find_circle(sources) == []


def test_the_checks_can_fail():
    assert find_circle({"p.a": "from p import b", "p.b": "def f():\n from p.a import x"})
    source = "from gridpath import cli\nimport gridpath\nfrom gridpath.jit import _a\ngrid._engine"
    assert [*upward_imports("solvers", source)] == ["gridpath.cli", "gridpath"]
    assert sorted(foreign_names(source)) == ["_a", "_engine"]
