"""Compiles every `*_loops.py` module with Cython. The rest of the build is in pyproject.toml.

LOOPS=TEXT compiles only the modules whose path holds TEXT. BOUNDS_CHECKS=1 checks every array index.
"""

import os
import platform
import sys
from pathlib import Path

from Cython.Build import cythonize
from Cython.Compiler import Options
from setuptools import Extension, setup

# Cython's memoryview support is compiled once, into this module, not once for each loop.
SHARED = "wekalike.core.cython_support"
CHECKED = os.environ.get("BOUNDS_CHECKS") == "1"
GENERATED = "build/checked" if CHECKED else "build/generated"
Options.error_on_unknown_names = True  # neither mypy nor ruff can see the names that a .pxd file declares


def compiler_flags() -> list[str]:
    if sys.platform == "win32":
        return ["/O2", "/fp:precise"]
    # A fused multiply-add rounds once where Java rounds twice, which would change Weka's numbers.
    flags = ["-O0" if CHECKED else "-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
    if sys.platform == "linux" and platform.machine() == "x86_64":
        flags.append("-march=x86-64-v2")
    return flags


sources = {
    ".".join(path.with_suffix("").parts): path.as_posix()
    for path in sorted(Path("wekalike").rglob("*_loops.py"))
    if os.environ.get("LOOPS", "") in path.as_posix()
}
sources[SHARED] = f"{GENERATED}/cython_support.c"
Path(GENERATED).mkdir(parents=True, exist_ok=True)

setup(
    ext_modules=cythonize(
        [Extension(name, [source], extra_compile_args=compiler_flags()) for name, source in sources.items()],
        build_dir=GENERATED,
        shared_utility_qualified_name=SHARED,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "show_performance_hints": not CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
