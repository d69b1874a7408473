"""Exact shortest paths on grids where up to K walls may be broken.

The names in `__all__` are the public interface. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridpath.batching import batch
    from gridpath.errors import GridError
    from gridpath.field import Field, distance_field
    from gridpath.formats import load, parse
    from gridpath.grid import Grid
    from gridpath.many import solve_many
    from gridpath.pictures.image import draw
    from gridpath.queries import min_walls, shortest_length, solve, tradeoff
    from gridpath.result import Result

__version__ = "0.1.0"
__all__ = [
    "Field",
    "Grid",
    "GridError",
    "Result",
    "batch",
    "distance_field",
    "draw",
    "load",
    "min_walls",
    "parse",
    "shortest_length",
    "solve",
    "solve_many",
    "tradeoff",
]

# Each name is imported on first use, so that `gridpath --help` does not wait for NumPy.
_HOMES = {
    "batching": ("batch",),
    "errors": ("GridError",),
    "field": ("Field", "distance_field"),
    "formats": ("load", "parse"),
    "grid": ("Grid",),
    "many": ("solve_many",),
    "pictures.image": ("draw",),
    "queries": ("min_walls", "shortest_length", "solve", "tradeoff"),
    "result": ("Result",),
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"gridpath.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'gridpath' has no attribute {name!r}")
