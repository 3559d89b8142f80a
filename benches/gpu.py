"""Checks every kernel path on this machine's GPU, then times libbli, its peers and the GPU's limit in one table.

python benches/gpu.py build BUILT
python benches/gpu.py run BUILT --model DIR --labse DIR --bitext de.txt en.txt --comparable de.txt en.txt

`build` needs cargo and nvcc, and no GPU. `run` needs a GPU, PyTorch and transformers, and neither cargo nor a
network. docs/gpu.md explains the table.
"""

import argparse
import ctypes
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATHS = ["sm75", "sm80", "sm90"]
PARTS = ["suite", "sanitizer", "agreement", "products", "mine", "embed", "align", "induce", "translate"]
PROGRAMS = {("bli", "bin"): "bli", ("operations", "test"): "operations", ("gpu_products", "bench"): "gpu_products"}


def build(folder: Path, python_version: str) -> None:
    """Collects the Python package, the command, the operation suite and the product benchmark."""
    targets = ["--bin", "bli", "--test", "operations", "--bench", "gpu_products"]
    command = ["cargo", "build", "--release", "--message-format", "json-render-diagnostics", *targets]
    output = subprocess.run(command, cwd=Path(__file__).parent, check=True, stdout=subprocess.PIPE, text=True).stdout
    messages = [json.loads(line) for line in output.splitlines()]
    if not any("has_kernels" in message.get("cfgs", []) for message in messages):
        sys.exit("the build found no nvcc; set NVCC")
    folder.mkdir(parents=True, exist_ok=True)
    for message in (message for message in messages if message["reason"] == "compiler-artifact"):
        if name := PROGRAMS.get((message["target"]["name"], message["target"]["kind"][0])):
            shutil.copy(message["executable"], folder / name)
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--upgrade",
        "--no-deps",
        "--target",
        str(folder / "python"),
    ]
    subprocess.run([*install, str(Path(__file__).resolve().parent.parent)], check=True)
    subprocess.run([*install, "--only-binary", ":all:", "--python-version", python_version, "cffi"], check=True)
    # A second copy of the command.
    shutil.rmtree(folder / "python/bin")


def run(options: argparse.Namespace) -> bool:
    """Returns whether every check passed. A missed speed target is reported, and is no failure."""
    deadline = time.monotonic() + options.seconds
    os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_PROGRESS_BARS="1", TRANSFORMERS_VERBOSITY="error")
    if options.emulator:
        os.environ["LD_LIBRARY_PATH"] = str(options.emulator.resolve())
        ctypes.CDLL(str(options.emulator.resolve() / "libcuda.so"))
    sys.path.insert(0, str(options.built.resolve() / "python"))
    # Imported late, so that `build` works without PyTorch.
    from gpu_parts import checks, timings
    from gpu_parts.bench import Bench

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch), deadline)
        for part in (part for part in PARTS if part in options.only):
            with bench.part(part):
                getattr(checks if hasattr(checks, part) else timings, part)(bench)
        return not bench.failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("build").add_argument
    add("built", type=Path, help="the folder to fill")
    add("--python-version", default=platform.python_version(), help="that of the machine with the GPU")
    add = commands.add_parser("run").add_argument
    add("built", type=Path, help="the folder that `build` filled")
    add("--model", type=Path, help="a trained model, to compare the GPU with the CPU")
    add("--labse", type=Path, help="LaBSE's folder, for timing; without model.safetensors it gets random weights")
    add("--bitext", type=Path, nargs=2, help="line-aligned real text to time with, plain or gzipped")
    add("--comparable", type=Path, nargs=2, help="two corpora that share translations, to compare lexicons on")
    add("--only", nargs="+", choices=PARTS, default=PARTS)
    add("--paths", nargs="+", choices=PATHS, help="default: check all that the GPU runs, and time the newest")
    add("--rounds", type=int, default=2, help="each time is the median of so many")
    add("--seconds", type=float, default=300, help="for the whole run; what is not done by then is marked NOT RUN")
    add("--logs", type=Path, help="a folder for the table and for each program's output")
    add("--emulator", type=Path, help="rehearse at a tiny size on the emulator in this folder, with no figures")
    options = parser.parse_args()
    if options.command == "build":
        build(options.built, options.python_version)
    else:
        sys.exit(not run(options))


if __name__ == "__main__":
    main()
