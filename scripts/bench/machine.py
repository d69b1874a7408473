"""Say what the figures were measured on."""

import os
import platform
import re
import shutil
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import gridpath
from bench.cpp import COMPILER

PACKAGES = "numpy", "numba", "pyastar2d", "tcod", "dijkstra3d", "scikit-image"


def describe() -> str:
    versions = [f"gridpath {gridpath.__version__}", f"Python {platform.python_version()}"]
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{package} {metadata.version(package)}")
    name, *flags = COMPILER
    if shutil.which(name):
        version = subprocess.check_output([name, "-dumpfullversion", "-dumpversion"], text=True)
        versions.append(f"{name} {version.strip()} with `{' '.join(flags)}`")
    return f"{_cpu()}, {os.cpu_count()} cores, {platform.system()}.\n{', '.join(versions)}."


def _cpu() -> str:
    with suppress(OSError):
        if model := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return model[1]
    return platform.processor() or platform.machine()
