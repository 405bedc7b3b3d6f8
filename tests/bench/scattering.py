"""Times Farfield's scattering engine beside sasmodels, on the same cases in the same run.

The cases on SasView's grids are in cases.json, a list of {name, model, parameters, map: {size, qmax}}. Those of
library_cases.json, for --cases, may have curve: {qmin, qmax, n} in place of a map.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SIZES = "radius_polar_pd=0.1 radius_equatorial_pd=0.1"
CORE_SHELL = "--model core_shell_ellipsoid radius_equat_core_pd=0.1 x_core_pd=0.1 thick_shell_pd=0.1 x_polar_shell_pd=0.1"
TRIAXIAL = "--model triaxial_ellipsoid radius_equat_minor_pd=0.1 radius_equat_major_pd=0.1 radius_polar_pd=0.1"
VESICLE = "--model core_shell_ellipsoid radius_equat_core=500 x_core=1.2 thick_shell=40"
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
    "vesicle_curve": f"{VESICLE} radius_equat_core_pd=0.2 x_core_pd=0.2 thick_shell_pd=0.1 --curve 0.001:0.5:300",
}


@dataclass
class Case:
    name: str
    arguments: list[str]
    for_peer: dict[str, Any] | None = None


def load_cases(path: Path) -> list[Case]:
    cases = []
    for case in json.loads(path.read_text()):
        model = ["--model", case["model"], *(f"{name}={value}" for name, value in case["parameters"].items())]
        if "curve" in case:
            points = "{qmin}:{qmax}:{n}".format(**case["curve"])
            cases.append(Case(case["name"], [*model, "--curve", points], {**case, "curve": points}))
            continue
        grid = ["--size", str(case["map"]["size"]), "--qmax", str(case["map"]["qmax"])]
        has_grids = all(f"{name}_n" in case["parameters"] for name in case["parameters"] if name.endswith("_pd"))
        cases.append(Case(case["name"], model + grid, case if has_grids else None))
        if case["name"] == "map_sizes":
            cases.append(Case("curve_sizes", model + CURVE.split(), {**case, "curve": CURVE.split()[1]}))
    return cases + [Case(name, text.split()) for name, text in CONVERGED.items()]


def time_farfield(program: Path, case: Case, device: str, runs: int) -> float:
    """The median compute_ms of fresh processes."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(runs):
            command = [str(program), "scatter", *case.arguments, "--device", device, "--timings", "-o", f"{folder}/out.csv"]
            times.append(float(json.loads(subprocess.check_output(command, text=True))["compute_ms"]))
    return statistics.median(times)


def compare_with_peer(python: str, case: Case, device: str, ours: float) -> str:
    command = [python, str(Path(__file__).with_name("sasmodels_time.py")), json.dumps(case.for_peer), device]
    peer = json.loads(subprocess.check_output(command, text=True))
    return f"{peer['ms']:,.1f}{' (scaled)' if peer['is_scaled'] else ''} | {peer['ms'] / ours:,.1f}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench scattering", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds farfield")
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_name("cases.json"), help="other cases")
    parser.add_argument("--python", help="an interpreter that has sasmodels, and pyopencl for a GPU")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("names", nargs="*", help="only these cases")
    options = parser.parse_args(arguments)

    print("| Case | Farfield, ms | sasmodels, ms | Times faster |\n|---|--:|--:|--:|")
    for case in load_cases(options.cases):
        if options.names and case.name not in options.names:
            continue
        ours = time_farfield(options.build / "farfield", case, options.device, options.runs)
        comparison = compare_with_peer(options.python, case, options.device, ours) if options.python and case.for_peer else "|"
        print(f"| {case.name} | {ours:.2f} | {comparison} |", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
