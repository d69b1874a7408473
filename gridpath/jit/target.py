"""The CPU that kernels are compiled for.

The compiler and the cache's key both take it from here, so they cannot disagree.
"""

import functools
import os
from itertools import takewhile

_SETTINGS = ("cpu_name", "cpu_features", "enable_avx", "disable_jit")
_SETTINGS_FILE = ".numba_config.yaml"
_CPU_FACTS = (b"vendor_id", b"cpu family", b"model", b"flags")


@functools.cache
def settings() -> dict[str, str]:
    """Return Numba's settings that affect a kernel, from the environment or else Numba's file."""
    given = {}
    if os.path.isfile(_SETTINGS_FILE):
        import yaml

        with open(_SETTINGS_FILE, "rb") as file:
            given = {
                str(name).lower(): value for name, value in (yaml.safe_load(file) or {}).items()
            }
    values = (os.environ.get(f"NUMBA_{name.upper()}", given.get(name)) for name in _SETTINGS)
    found = {name: str(v) for name, v in zip(_SETTINGS, values, strict=True) if v is not None}
    if found.get("cpu_name", "").lower() == "generic":
        found.setdefault("cpu_features", "")
    return found


def is_on(name: str, default: bool) -> bool:
    return settings().get(name, str(default)) not in ("", "0", "False")


def cpu() -> tuple[str, str]:
    """Return the CPU's name and features, as LLVM spells them."""
    import llvmlite.binding as llvm

    features = settings().get("cpu_features")
    if features is None:
        try:
            found = llvm.get_host_cpu_features()
        except RuntimeError:  # On some systems LLVM can infer features only from the name.
            found = {}
        is_barred = not is_on("enable_avx", True)
        signs = {name: has and not (is_barred and "avx" in name) for name, has in found.items()}
        features = ",".join(f"{'+' if has else '-'}{name}" for name, has in sorted(signs.items()))
    return settings().get("cpu_name") or llvm.get_host_cpu_name(), features


def identity(without_llvm: bool) -> object:
    """Return a value that changes whenever `cpu()` would. On x86-64 Linux this needs no LLVM."""
    if settings().get("cpu_name") and "cpu_features" in settings():
        return settings()
    if not without_llvm:
        return cpu()
    with open("/proc/cpuinfo", "rb") as cpus:
        return settings(), [
            line for line in takewhile(bytes.strip, cpus) if line.startswith(_CPU_FACTS)
        ]
