"""The extras. They are here because no environment marker tells Alpine's C library from that of other Linuxes."""

import platform
import sys

from setuptools import setup

# onnxruntime comes only as wheels, so asking for it where it has none would fail the whole install.
MODEL = [
    "onnxruntime>=1.20; sys_platform != 'darwin'",
    # The last for Intel Macs and macOS 13. It has no wheels for Python 3.14.
    "onnxruntime>=1.20,<1.24; sys_platform == 'darwin' and python_version < '3.14'",
    # macOS 13 is Darwin 22. Some releases of pip fail when they compare a Linux kernel's release as a version.
    "onnxruntime>=1.24; sys_platform == 'darwin' and python_version >= '3.14' and platform_machine == 'arm64'"
    " and '22.' not in platform_release",
]
MCP = ["mcp>=2.4,<3"]
DEV = [
    *MCP,
    "build",
    "graphql-core",
    "hypothesis",
    "import-linter",
    "jsonschema",
    "mypy",
    "playwright",
    "pytest",
    "pytest-asyncio",
    "pytest-cov",
    "pytest-xdist",
    "ruff",
    "setuptools>=77",
    "types-cachetools",
    "types-pyyaml",
]

is_musl = sys.platform == "linux" and platform.libc_ver()[0] != "glibc"
setup(extras_require={"model": [] if is_musl else MODEL, "mcp": MCP, "dev": DEV})
