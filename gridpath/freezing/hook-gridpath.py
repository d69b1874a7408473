"""Tell PyInstaller what gridpath needs in a frozen program. It reads the two public names here."""

from pathlib import Path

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
