"""What the PyInstaller hook asks for. `scripts/check_frozen.py` freezes a real game."""

import runpy
from pathlib import Path

from gridpath import formats, freezing


def test_the_hook_names_every_reader_and_linker():
    [folder] = freezing.hook_folders()
    hidden = runpy.run_path(str(Path(folder, "hook-gridpath.py")))["hiddenimports"]
    readers = {f"gridpath.formats.{module}" for module, _ in formats.FORMATS.values()}
    assert readers | {"gridpath.jit.elf", "gridpath.jit.portable"} <= set(hidden)
