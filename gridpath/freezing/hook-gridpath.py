"""Tell PyInstaller what gridpath needs in a frozen program. It reads the public names here."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]

# gridpath imports its readers and its linkers by name, which PyInstaller cannot follow.
hiddenimports = [
    ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(_PACKAGE.rglob("*.py"))
    if path.parent != Path(__file__).parent
]

# A stored kernel is named by a hash of these source files, so they must ship beside the bytecode.
module_collection_mode = dict.fromkeys(
    ("gridpath.jit", "gridpath.kernels", "llvmlite._version", "numba._version"), "pyz+py"
)


def hook(api: Any) -> None:
    """Add all of rasterio, if it is installed. It has no hook, and imports from compiled code."""
    if find_spec("rasterio"):
        from PyInstaller.utils.hooks import collect_data_files, collect_submodules

        api.add_imports(*collect_submodules("rasterio", lambda name: ".rio" not in name))
        api.add_datas(collect_data_files("rasterio"))
