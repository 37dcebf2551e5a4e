"""Compiles every `*_loops.py` module with Cython. The rest of the build is in pyproject.toml.

LOOPS=TEXT compiles only the modules whose path holds TEXT. BOUNDS_CHECKS=1 checks every array index.
"""

import os
import re
import sys
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from Cython.Compiler import Options
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

# Cython's memoryview support is compiled once, into this module, not once for each loop.
SHARED = "wekalike.core.cython_support"
CHECKED = os.environ.get("BOUNDS_CHECKS") == "1"
GENERATED = "build/checked" if CHECKED else "build/generated"
Options.error_on_unknown_names = True  # neither mypy nor ruff can see the names that a .pxd file declares

# One of our functions in Cython's C: its result type, name, parameters and body.
OWN_FUNCTION = re.compile(
    r"^static ([\w *]+?[ *])(__pyx_(?:fuse_\w+?)?p?f_\w+)\((.*)\) \{\n((?:.*\n)*?)\}\n(?=\n|/\* ####)", re.M
)
# The start of one that unpacks arguments, builds classes or sets up the module.
WRAPPER = re.compile(r"^(?=static [\w *]+\b__pyx_(?:pw|tp|pymod|getprop|setprop)_\w+\()", re.M)
SUPPORT = "/* --- Runtime support code --- */"
# A function among Cython's support code. Inline ones that take only numbers may be called from a loop.
SUPPORT_FUNCTION = re.compile(r"^static (?:(?!CYTHON_INLINE)|CYTHON_INLINE (?=.*PyObject))(?=[\w *]+\([^;]*?\{)", re.M)
PRELUDE = """\
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunused-function"
#define GLUE __attribute__((optnone))
#elif defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wattributes"
#pragma GCC diagnostic ignored "-Wunused-function"
#define GLUE __attribute__((optimize("O0")))
#else
#define GLUE
#endif
#if defined(__GNUC__) && defined(__x86_64__)
#define AVX2 __attribute__((target("avx2,bmi2"), flatten))
#define AVX512 __attribute__((target("avx2,bmi2,avx512f,avx512dq,avx512vl"), flatten))
#define HAS __builtin_cpu_supports
#define HAS_AVX2 (HAS("avx2") && HAS("bmi2") && !getenv("WEKALIKE_NO_AVX2"))
#define HAS_AVX512 (HAS("avx512f") && HAS("avx512dq") && HAS("avx512vl") && !getenv("WEKALIKE_NO_AVX512"))
#define WIDEST (!HAS_AVX2 ? 0 : HAS_AVX512 ? 2 : 1)
#else
#define AVX2
#define AVX512
#define WIDEST 0
#endif
#define PLAIN
"""
WIDTHS = ["PLAIN", "AVX2", "AVX512"]  # in the order that WIDEST counts them
BUILD = "{width} static {result}{name}_{width}({parameters}) {{\n{body}}}\n"
CHOICE = """\
static {result}{name}({parameters}) {{
  static int widest = -1;
  if (widest < 0) widest = WIDEST;
  {give}({choices}{name}_PLAIN)({arguments});
}}
"""


def hot_functions(source: str) -> dict[str, list[str]]:
    """The builds of each function that a comment such as `# avx2: first, second` names."""
    return {
        name: WIDTHS[: WIDTHS.index(widest.upper()) + 1]
        for widest, names in re.findall(r"^# (avx2|avx512): (.*)", source, re.M)
        for name in names.replace(",", " ").split()
    }


def with_builds(function: re.Match[str], widths: list[str]) -> str:
    """A build for each width, and under the function's own name a choice of the widest that the processor has."""
    result, name, parameters, body = function.groups()
    parts = {"result": result, "name": name, "parameters": parameters}
    builds = "".join(BUILD.format(**parts, width=width, body=body) for width in widths)
    choices = "".join(f"widest >= {level} ? {name}_{widths[level]} : " for level in range(len(widths) - 1, 0, -1))
    arguments = ", ".join(re.findall(r"(\w+)(?:,|$)", parameters.removeprefix("void")))
    give = "" if result.split()[-1] == "void" else "return "
    return builds + CHOICE.format(**parts, choices=choices, arguments=arguments, give=give)


def tuned(code: str, hot: dict[str, list[str]]) -> str:
    """Cython's C, with builds of the hot functions for wider vectors, and with no time spent optimising its glue."""
    unmatched = set(hot)

    def tune(function: re.Match[str]) -> str:
        _, name, _, body = function.groups()
        if found := [each for each in hot if re.search(rf"_\d*{each}$", name)]:
            unmatched.difference_update(found)
            return with_builds(function, max((hot[each] for each in found), key=len))
        does_work = "__pyx_pf_" not in name or re.search(r"\b(for|while) \(|PyEval_SaveThread", body)
        return function[0] if does_work else f"GLUE {function[0]}"

    own, marker, support = code.partition(SUPPORT)
    own = WRAPPER.sub("GLUE ", OWN_FUNCTION.sub(tune, own))
    if unmatched:
        print(f"Not found in Cython's output, and so built only once: {', '.join(unmatched)}", file=sys.stderr)
    return PRELUDE + own + marker + SUPPORT_FUNCTION.sub("GLUE static ", support)


class BuildLoops(build_ext):
    def build_extensions(self) -> None:
        stale = [extension for extension in self.extensions if self.force or self._is_stale(extension)]
        flags = self._flags() if stale else []
        for extension in stale:
            extension.extra_compile_args = flags
        # With the largest first, no core is left alone with a large one at the end.
        self._waiting = sorted(stale, key=lambda extension: -os.path.getsize(extension.sources[0]))
        every, self.extensions = self.extensions, self._waiting
        super().build_extensions()
        self.extensions = every

    def build_extension(self, extension: Extension) -> None:
        place = self._waiting.index(extension) + 1
        sys.stderr.write(f"Compiling {place} of {len(self._waiting)}: {extension.name}\n")
        if not CHECKED and extension.name != SHARED:
            generated, source = Path(extension.sources[0]), Path(sources[extension.name]).read_text("utf-8")
            (target := generated.with_suffix(".tuned.c")).write_text(
                tuned(generated.read_text("utf-8"), hot_functions(source)), "utf-8"
            )
            extension.sources = [str(target)]
        super().build_extension(extension)

    def _is_stale(self, extension: Extension) -> bool:
        built = Path(self.get_ext_fullpath(extension.name))
        return not built.exists() or built.stat().st_mtime < os.path.getmtime(extension.sources[0])

    def _flags(self) -> list[str]:
        if self.compiler.compiler_type == "msvc":
            return ["/O2", "/fp:precise"]
        # A fused multiply-add rounds once where Java rounds twice, which would change Weka's numbers.
        flags = ["-O0" if CHECKED else "-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
        if sys.platform == "linux" and self._accepts("-march=x86-64-v2"):
            flags.append("-march=x86-64-v2")
        return [*flags, "-pipe"]

    def _accepts(self, flag: str) -> bool:
        """An older compiler, or one for another processor, refuses the flag. Its complaint is not shown."""
        with tempfile.TemporaryDirectory() as folder, open(os.devnull, "w") as nowhere:
            (probe := Path(folder, "probe.c")).write_text("int probe;\n")
            errors = os.dup(2)
            os.dup2(nowhere.fileno(), 2)
            try:
                return bool(self.compiler.compile([str(probe)], folder, extra_postargs=[flag]))
            except CompileError:
                return False
            finally:
                os.dup2(errors, 2)
                os.close(errors)


sources = {
    ".".join(path.with_suffix("").parts): path.as_posix()
    for path in sorted(Path("wekalike").rglob("*_loops.py"))
    if os.environ.get("LOOPS", "") in path.as_posix()
}
sources[SHARED] = f"{GENERATED}/cython_support.c"

if __name__ == "__main__":  # the processes that Cython starts import this file
    if len(new := [path for path in sources.values() if not Path(GENERATED, path).with_suffix(".c").exists()]) > 8:
        print(f"Translating {len(new)} modules to C, and then compiling them. This is done once.", file=sys.stderr)
    Path(GENERATED).mkdir(parents=True, exist_ok=True)
    setup(
        ext_modules=cythonize(
            [Extension(name, [source]) for name, source in sources.items()],
            nthreads=os.cpu_count() if sys.platform == "linux" and len(sources) > 8 else 0,
            quiet=True,
            build_dir=GENERATED,
            shared_utility_qualified_name=SHARED,
            compiler_directives={
                "language_level": 3,
                "boundscheck": CHECKED,
                "initializedcheck": CHECKED,
                "show_performance_hints": not CHECKED,
                "wraparound": False,
                "cdivision": True,
                "binding": False,
                "auto_pickle": False,
                "emit_code_comments": False,
            },
        ),
        cmdclass={"build_ext": BuildLoops},
        options={"build_ext": {"parallel": os.cpu_count()}},
    )
