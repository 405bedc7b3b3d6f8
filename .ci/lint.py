"""Runs the formatter's check and the linters on the given files, or on all of the project's.

usage: lint.py BUILD_DIR [FILE ...]

clang-tidy is slow, so a file that passed is not checked again until it, or a header that it includes, changes.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "farfield", "lint")

# PoCL accepts these, though OpenCL C 1.2 does not.
NOT_OPENCL_12 = {
    "a variadic macro": re.compile(r"#\s*define\s+\w+\([^)]*\.\.\."),
    "an include": re.compile(r"#\s*include"),
    "a subscript on a vector": re.compile(r"\b(?:short|int|float|double|real)[234]\s+(\w+)\s*[=;,)][^}]*?\b\1\["),
}


def succeeds(*command: str | Path) -> bool:
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, flush=True)
    return result.returncode == 0


def with_includes(path: Path, found: set[Path]) -> set[Path]:
    if path.is_file() and path not in found:
        found.add(path)
        for name in re.findall(r'#include "(.*)"', path.read_text()):
            with_includes(ROOT / name, found)
    return found


def database_for_clang(build: Path) -> Path:
    """Drops GCC's scheduling options, and its precompiled headers, which would also hide a missing include.

    Returns the folder of the new database.
    """
    folder = build / "lint"
    folder.mkdir(exist_ok=True)
    commands = (build / "compile_commands.json").read_text()
    (folder / "compile_commands.json").write_text(re.sub(r" -include \S+/cmake_pch\.hxx| -fsched[a-z-]+", "", commands))
    return folder


def tidy(database: Path, path: Path) -> bool:
    inputs = sorted(with_includes(path, {ROOT / ".clang-tidy"}))
    stamp = PASSED / hashlib.sha1(b"".join(sorted(file.read_bytes() for file in inputs))).hexdigest()
    if stamp.exists():
        return True
    if not succeeds("clang-tidy", "--quiet", "-p", database, "--extra-arg=-Wno-error", "--extra-arg=-w", path):
        return False
    PASSED.mkdir(parents=True, exist_ok=True)
    stamp.touch()
    return True


def is_portable_kernel(path: Path) -> bool:
    faults = [fault for fault, pattern in NOT_OPENCL_12.items() if pattern.search(path.read_text())]
    for fault in faults:
        print(f"{path}: {fault} is not part of the kernel dialect")
    return not faults


def main(build: Path, names: list[str]) -> int:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    everything = [ROOT / name for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()]
    files = [Path(name).resolve() for name in names] or [path for path in everything if path.is_file()]

    def ending_in(*suffixes: str) -> list[Path]:
        return [path for path in files if path.suffix in suffixes]

    # Kernels and models are checked through the generated sources that include them.
    units = [Path(entry["file"]) for entry in json.loads((build / "compile_commands.json").read_text())]
    programs = [unit for unit in units if unit.parent.name in ("programs", "models")]
    kernels = set(ending_in(".cl"))
    checked = ending_in(".cpp") + [unit for unit in programs if kernels & with_includes(unit, set())]

    results = [is_portable_kernel(path) for path in kernels]
    if code := ending_in(".cpp", ".h", ".cl"):
        results.append(succeeds("clang-format", "--dry-run", "--Werror", *code))
    if scripts := ending_in(".py"):
        results.append(succeeds("mypy", "--strict", "--ignore-missing-imports", "--cache-dir", build / "mypy", *scripts))
    results.append(succeeds("shellcheck", "dev", ".ci/run"))
    database = database_for_clang(build)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results += pool.map(lambda path: tidy(database, path), checked)
    print(f"lint: {results.count(True)} passed, {results.count(False)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
