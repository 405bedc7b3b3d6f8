"""Times Farfield's scattering engine beside sasmodels, on the same cases in the same run.

The cases are a JSON list of {name, model, parameters, map: {size, qmax}}. The peer's timing tool is called with the
cases' folder and `cpu` or `gpu`, and prints a line `NAME MILLISECONDS ms` for each.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SIZES = "radius_polar_pd=0.1 radius_equatorial_pd=0.1"
CORE_SHELL = "--model core_shell_ellipsoid radius_equat_core_pd=0.1 x_core_pd=0.1 thick_shell_pd=0.1 x_polar_shell_pd=0.1"
TRIAXIAL = "--model triaxial_ellipsoid radius_equat_minor_pd=0.1 radius_equat_major_pd=0.1 radius_polar_pd=0.1"
JITTER = "theta_pd=10 phi_pd=10"
MAP = "--size 512 --qmax 0.5"
CURVE = "--curve 0.001:0.5:1000"

# Widths alone, which sasmodels cannot integrate to convergence.
CONVERGED = {
    "disc_map": f"{SIZES} {JITTER} {MAP}",
    "wide_disc_map": f"radius_polar_pd=0.4 radius_equatorial_pd=0.4 theta_pd=40 phi_pd=60 {MAP}",
    "needle_map": f"radius_polar=10000 radius_equatorial=10 theta=80 theta_pd=5 phi_pd=5 {MAP}",
    "micron_map": f"radius_polar=10000 radius_equatorial=5000 {SIZES} {JITTER} {MAP}",
    "core_shell_map": f"{CORE_SHELL} theta=60 {JITTER} {MAP}",
    "triaxial_map": f"{TRIAXIAL} {JITTER} psi_pd=10 {MAP}",
    "lognormal_curve": f"radius_equatorial_pd=0.5 radius_equatorial_pd_type=lognormal {CURVE}",
    "core_shell_curve": f"{CORE_SHELL} {CURVE}",
    "triaxial_curve": f"{TRIAXIAL} {CURVE}",
}


@dataclass
class Case:
    name: str
    arguments: list[str]


def load_cases(folder: Path | None) -> list[Case]:
    cases = []
    for case in json.loads((folder / "cases.json").read_text()) if folder else []:
        if "map" not in case:
            continue
        model = ["--model", case["model"], *(f"{name}={value}" for name, value in case["parameters"].items())]
        cases.append(Case(case["name"], [*model, "--size", str(case["map"]["size"]), "--qmax", str(case["map"]["qmax"])]))
        if case["name"] == "map_sizes":
            cases.append(Case("curve_sizes", [*model, *CURVE.split()]))
    return cases + [Case(name, text.split()) for name, text in CONVERGED.items()]


def time_farfield(program: Path, case: Case, device: str, runs: int) -> float:
    """The median compute_ms of fresh processes."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(runs):
            command = [str(program), "scatter", *case.arguments, "--device", device, "--timings", "-o", f"{folder}/out.csv"]
            times.append(float(json.loads(subprocess.check_output(command, text=True))["compute_ms"]))
    return statistics.median(times)


def time_peer(python: str, tool: Path, cases: Path, device: str) -> dict[str, float]:
    output = subprocess.check_output([python, str(tool), str(cases), "cpu" if device == "cpu" else "gpu"], text=True)
    rows = (line.split() for line in output.splitlines())
    return {row[0]: float(row[1]) for row in rows if row[2:3] == ["ms"]}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench scattering", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds farfield")
    parser.add_argument("--cases", type=Path, help="the folder that holds cases.json")
    parser.add_argument("--peer", type=Path, help="the tool that times sasmodels")
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has sasmodels")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("names", nargs="*", help="only these cases")
    options = parser.parse_args(arguments)
    if options.peer and not options.cases:
        parser.error("--peer needs --cases")

    peer = time_peer(options.python, options.peer, options.cases, options.device) if options.peer else {}
    print("| Case | Farfield, ms | sasmodels, ms | Times faster |\n|---|--:|--:|--:|")
    for case in load_cases(options.cases):
        if options.names and case.name not in options.names:
            continue
        ours = time_farfield(options.build / "farfield", case, options.device, options.runs)
        comparison = f"{peer[case.name]:,.1f} | {peer[case.name] / ours:,.1f}" if case.name in peer else "|"
        print(f"| {case.name} | {ours:.2f} | {comparison} |", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
