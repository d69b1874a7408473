"""Freeze a small game with PyInstaller, and check that it opens maps and keeps its kernels.

It installs this checkout's wheel and PyInstaller in a new environment, and takes a few minutes.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]
GAME = """\
import sys
import gridpath

level, *others = sys.argv[1:]
for name in others:
    print(gridpath.load(name).info.format)
print(gridpath.solve(gridpath.load(level), 1).length, "numba" in sys.modules)
"""
# This runs in the new environment. It saves the docs' example of each format under that name.
SAVE_MAPS = r"""
import re, sys
from pathlib import Path
from PIL import Image
from gridpath.formats import FORMATS

page = Path(sys.argv[1]).read_text("utf-8")
Path("floor.pgm").write_text("P2 2 1 255 0 255")
for name in FORMATS:
    language, text = re.search(rf"(?s)\n## `{name}`\n.*?```(\w+)\n(.*?)```", page).groups()
    if language == "python":
        before = set(Path().iterdir())
        exec(text, {})
        (set(Path().iterdir()) - before).pop().rename(name)
    else:
        Path(name).write_text(text, "utf-8")
Image.open("image").copy().save("image", "PNG")
print(*FORMATS)
"""


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode or "gridpath: " in done.stderr:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def launch(what: str, game: str, formats: list[str], compiles: bool) -> None:
    began = time.perf_counter()
    printed = run(Path(game).absolute(), "tiled", *formats).split()
    if printed != (expected := [*formats, "3", str(compiles)]):
        sys.exit(f"{what} printed {printed}, not {expected}")
    verb = "compiled" if compiles else "did not import Numba"
    print(f"{what} {verb}, and took {time.perf_counter() - began:.1f} s.", flush=True)


def check() -> None:
    venv.create("env", with_pip=True)
    tools = Path("env", "Scripts" if os.name == "nt" else "bin").absolute()
    python, pyinstaller = tools / "python", tools / "pyinstaller"
    run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "wheels", ROOT)
    [wheel] = Path("wheels").iterdir()
    run(python, "-m", "pip", "install", f"{wheel}[gis]", "pyinstaller")
    formats = run(python, "-c", SAVE_MAPS, ROOT / "docs" / "formats.md").split()
    Path("game.py").write_text(GAME)

    run(pyinstaller, "game.py")
    launch("The first launch", "dist/game/game", formats, compiles=True)
    shutil.move("dist/game", "moved")
    launch("The second launch", "moved/game", formats, compiles=False)

    kernel = next(Path("env").rglob("gridpath/kernels/__init__.py"))
    kernel.write_bytes(kernel.read_bytes() + b"# This stands for another release.\n")
    run(pyinstaller, "--onefile", "--name", "other", "game.py")
    launch("A one-file game with other kernels", "dist/other", formats, compiles=True)
    launch("Its second launch", "dist/other", formats, compiles=False)
    launch("The first game, once more,", "moved/game", [], compiles=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONPATH", None)  # The game must be built from the wheel alone.
        os.environ["GRIDPATH_CACHE_DIR"] = os.path.join(folder, "cache")
        os.chdir(folder)
        try:
            check()
        finally:
            os.chdir(ROOT)
