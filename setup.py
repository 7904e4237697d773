"""Compiles the kernels: every `_name.py` in a `kernels` package. The rest is in pyproject.toml.

BONESMITH_SANITIZE=1 makes a bounds-checked build (AddressSanitizer and UBSan), for tests.
BONESMITH_KERNELS=pose limits an in-place build to the kernels whose path holds that word.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SANITIZE = os.environ.get("BONESMITH_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# No fused multiply-add and no fast-math: a pose is the same on every processor, and NaN is seen.
FLOAT_FLAGS = ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]


def compile_flags() -> list[str]:
    if sys.platform == "win32":
        return ["/O2"]
    return [*FLOAT_FLAGS, *(["-O1", "-g1", *SANITIZERS] if SANITIZE else ["-O3", "-g0"])]


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.relative_to("src").with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[source.parent.as_posix()],
        depends=[header.as_posix() for header in sorted(source.parent.glob("*.h"))],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=compile_flags(),
        extra_link_args=SANITIZERS if SANITIZE else [],
    )


wanted = os.environ.get("BONESMITH_KERNELS", "")
sources = [path for path in sorted(Path("src").glob("**/kernels/_[a-z]*.py")) if wanted in path.as_posix()]
setup(
    ext_modules=cythonize(
        [extension(source) for source in sources],
        build_dir="build/cython-checked" if SANITIZE else "build/cython",
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": SANITIZE,
            "initializedcheck": SANITIZE,
            "wraparound": False,
            "cdivision": True,
            "cpow": True,
            "auto_pickle": False,
            "show_performance_hints": not SANITIZE,
        },
    ),
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build_ext": {"parallel": os.cpu_count()}},
)
