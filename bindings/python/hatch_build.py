"""Puts the library, the command and cffi's reading of bli.h into the wheel."""

import json
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import cffi
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What cffi does not read: the lines for C++, and directives other than numeric constants.
NOT_DECLARATIONS = re.compile(r"^#ifdef __cplusplus\n.*\n|^#(?!define \w+ \d).*\n", re.MULTILINE)


def cargo_build(root: Path) -> dict[str, Path]:
    """The files that cargo built, by name."""
    if not shutil.which("cargo"):
        raise RuntimeError("building libbli needs Rust: see https://rustup.rs")
    command = ["cargo", "build", "--release", "--locked", "--message-format", "json-render-diagnostics"]
    output = subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE, text=True).stdout
    files = [Path(file) for line in output.splitlines() for file in json.loads(line).get("filenames", [])]
    return {file.name: file for file in files}


class CargoHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, package = Path(self.root), Path(__file__).parent / "bli"
        built = cargo_build(root)
        # A process that has loaded the old file keeps it.
        (package / "libbli.so").unlink(missing_ok=True)
        shutil.copy(built["libbli.so"], package)

        ffi = cffi.FFI()
        ffi.cdef(NOT_DECLARATIONS.sub("", (root / "include/bli.h").read_text()))
        ffi.set_source("bli._header", None)
        ffi.emit_python_code(str(package / "_header.py"))

        # Nothing is compiled against Python, so one wheel serves every version.
        platform = re.sub("[-.]", "_", sysconfig.get_platform())
        build_data.update(pure_python=False, tag=f"py3-none-{platform}", shared_scripts={str(built["bli"]): "bli"})
