"""The examples in the docs run, and print what the docs say.

To draw `docs/pictures` again, run this file with RENEW_PICTURES=1 in the environment.
"""

import doctest
import inspect
import os
import re
import runpy
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import gridpath
from gridpath import cli, formats
from gridpath.solvers import SOLVERS

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PACKAGES = {"games.md": ["scipy"], "terrain.md": ["rasterio", "scipy", "skimage"]}

needs_bash = pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")


@pytest.fixture(autouse=True)
def in_a_checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def pages_with(language):
    found = [path for path in PAGES if blocks(path.read_text("utf-8"), language)]
    return pytest.mark.parametrize("path", found, ids=lambda path: path.name)


def prepared(path):
    """Return a page's text, or skip the test if the page needs a package that is missing."""
    for package in PACKAGES.get(path.name, ()):
        pytest.importorskip(package)
    return path.read_text("utf-8")


@pages_with("pycon")
def test_python_sessions(path):
    text = prepared(path)
    for script in re.findall(r"^\$ python (examples/\w+\.py)$", text, re.MULTILINE):
        runpy.run_path(script, run_name="__main__")  # It writes files that the session reads.
    session = "\n".join(blocks(text, "pycon"))
    test = doctest.DocTestParser().get_doctest(session, {}, path.name, str(path), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0
    for name in re.findall(r"\]\(pictures/(.+?)\)", text):
        assert Path(name).exists(), "the page shows a picture that its examples do not draw"
        if os.environ.get("RENEW_PICTURES"):
            shutil.copy(name, path.parent / "pictures")


@needs_bash
@pages_with("console")
def test_shell_sessions(path):
    session = "".join(blocks(prepared(path), "console"))
    for line, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        done = subprocess.run(["bash", "-c", f"exec 2>&1; {line}"], capture_output=True, text=True)
        assert doctest.OutputChecker().check_output(expected, done.stdout, FLAGS), done.stdout


@pytest.mark.parametrize("name", formats.FORMATS)
def test_each_format_has_an_example(name, save):
    section = page("formats.md").partition(f"\n## `{name}`\n")[2]
    path = save(blocks(section, r"\w+")[0], "example")
    if name == "geotiff":
        pytest.importorskip("rasterio")
    if written := {"numpy": "map.npy", "geotiff": "map.tif"}.get(name):
        exec(path.read_text("utf-8"), {})
        path = written
    save("P2 2 1 255 0 255", "floor.pgm")
    grid = gridpath.load(path)
    assert grid.info.format == name
    assert 0 < grid.walls.sum() < grid.walls.size


def test_the_cluster_example():
    pytest.importorskip("distributed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    *servers, client = map(
        shlex.split, blocks(page("batch.md"), "sh")[0].replace("8786", port).splitlines()
    )
    started = [subprocess.Popen(line, stderr=subprocess.DEVNULL) for line in servers]
    try:
        subprocess.run(client, check=True, timeout=120)
    finally:
        for process in reversed(started):
            process.terminate()
            process.wait()
    assert f"examples{os.sep}corridors.txt,1,true,15," in Path("cluster.csv").read_text("utf-8")


def test_the_pandas_example(command, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    pytest.importorskip("pandas")
    pytest.importorskip("matplotlib")
    command("batch", "examples/*.txt", "--k", "1,3", "--out", "results.csv", "--jobs", 1)
    exec(blocks(page("batch.md"), "python")[0], names := {})
    assert names["lengths"].loc[3].tolist() == [6, 11, 9]
    assert names["lengths"].loc[1].isna().tolist() == [True, False, False]
    assert Path("lengths.png").read_bytes().startswith(b"\x89PNG")


def test_everything_public_is_documented():
    assert [name for name in gridpath.__all__ if name not in page("library.md")] == []
    for function in gridpath.Grid, gridpath.solve, gridpath.distance_field, gridpath.warm:
        keywords = inspect.signature(function).parameters
        assert [name for name in keywords if name not in page("library.md")] == []
    assert [name for name in SOLVERS if f"## `{name}`" not in page("solvers.md")] == []
    manual = "".join(map(page, ("cli.md", "formats.md", "batch.md")))
    for name in cli.COMMANDS:
        flags = [flag for option in cli.cli.get_command(None, name).params for flag in option.opts]
        assert f"`{name}" in page("cli.md")
        assert [flag for flag in flags if flag.startswith("--") and flag not in manual] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
