"""Times `farfield fit` on simulated data, beside sasmodels with SciPy if this interpreter has them."""

import argparse
import csv
import importlib.util
import json
import math
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Settings = dict[str, float]
Columns = dict[str, list[float]]
NOISE = 0.03


@dataclass
class Fit:
    name: str
    points: Columns
    truth: Settings
    start: Settings


def curve_fit() -> Fit:
    q = [0.005 + 0.001 * i for i in range(400)]
    truth = {"scale": 0.01, "background": 0.01, "radius_polar": 90, "radius_equatorial": 30, "radius_equatorial_pd": 0.15}
    start = {"scale": 0.02, "background": 0.001, "radius_polar": 70, "radius_equatorial": 35, "radius_equatorial_pd": 0.1}
    return Fit("curve", {"q": q, "dq": [math.hypot(0.001, 0.02 * x) for x in q]}, truth, start)


def map_fit() -> Fit:
    axis = [0.2 * (2 * i / 127 - 1) for i in range(128)]
    qx, qy = [x for _ in axis for x in axis], [y for y in axis for _ in axis]
    q = list(map(math.hypot, qx, qy))
    points = {"qx": qx, "qy": qy, "dq_parallel": [math.hypot(0.001, 0.05 * x) for x in q]}
    points["dq_perpendicular"] = [math.hypot(0.001, 0.01 * x) for x in q]
    names = "scale background radius_polar radius_equatorial radius_polar_pd radius_equatorial_pd theta phi theta_pd phi_pd"
    truth, start = [0.01, 0.01, 180, 60, 0.1, 0.1, 70, 30, 15, 10], [0.02, 0.001, 140, 50, 0.15, 0.15, 60, 40, 10, 15]
    return Fit("map", points, dict(zip(names.split(), truth)), dict(zip(names.split(), start)))


def write(path: Path, columns: Columns) -> None:
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values())])


def run(program: Path, words: list[str], settings: Settings) -> str:
    command = [str(program), *words, *(f"{name}={value}" for name, value in settings.items())]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def simulate(program: Path, fit: Fit, folder: Path) -> Columns:
    write(folder / "q.csv", fit.points)
    run(program, ["scatter", "--q", f"{folder}/q.csv", "-o", f"{folder}/exact.csv"], fit.truth)
    with open(folder / "exact.csv", newline="") as file:
        exact = [float(row["intensity"]) for row in csv.DictReader(file)]
    noise = random.Random(1)
    measured = [value * noise.gauss(1, NOISE) for value in exact]
    return {**fit.points, "intensity": measured, "error": [NOISE * value for value in exact]}


def time_farfield(program: Path, device: str, fit: Fit, data: Columns, folder: Path) -> str:
    write(folder / "data.csv", data)
    words = ["fit", f"{folder}/data.csv", "--free", ",".join(fit.start), "--device", device, "--timings"]
    timings = json.loads(run(program, [*words, "-o", f"{folder}/fit.json"], fit.start).splitlines()[-1])
    result = json.loads((folder / "fit.json").read_text())
    found = result["parameters"]
    worst = max(abs(found[name]["value"] - value) / found[name]["uncertainty"] for name, value in fit.truth.items())
    return f"{timings['compute_ms'] / 1e3:.3f} s, χ² {result['reduced_chi2']:.3f}, all within {worst:.1f} σ of the truth"


def peer_model(data: Columns, stride: int, points: int) -> Any:
    """sasmodels at every `stride`-th point, with so many points for each width."""
    import numpy as np
    from sasmodels.core import load_model
    from sasmodels.data import Data1D, Data2D
    from sasmodels.direct_model import DirectModel

    column = {name: np.array(values[::stride]) for name, values in data.items()}
    if "q" in data:
        measured = Data1D(column["q"], column["intensity"], column["dq"], column["error"])
    else:
        widths = column["dq_parallel"], column["dq_perpendicular"]
        measured = Data2D(column["qx"], column["qy"], column["intensity"], *widths, column["error"])
    model = DirectModel(measured, load_model("ellipsoid", dtype="double!"))
    model()
    return lambda settings: model(**settings, **{f"{name}_n": points for name in settings if name.endswith("_pd")})


def time_peer(fit: Fit, data: Columns) -> str:
    if fit.name == "map":
        stride = 251
        model, start = peer_model(data, stride, 10), time.perf_counter()
        model(fit.truth)
        return f"{(time.perf_counter() - start) * stride:.0f} s for one evaluation on a 10⁴ grid, scaled from a sample"

    from scipy.optimize import least_squares

    def residuals(values: list[float]) -> Any:
        return (model(dict(zip(fit.start, values))) - data["intensity"]) / data["error"]

    model, start = peer_model(data, 1, 35), time.perf_counter()
    oblate: Settings = {**fit.start, "radius_polar": 25.0, "radius_equatorial": 55.0}
    costs = [least_squares(residuals, list(s.values()), bounds=(0, math.inf), x_scale="jac").cost for s in (fit.start, oblate)]
    chi2 = 2 * min(costs) / (len(data["q"]) - len(fit.start))
    return f"{time.perf_counter() - start:.1f} s from a prolate and an oblate start on a 35-point grid, χ² {chi2:.3f}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench scattering_fit", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds farfield")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("names", nargs="*", help="curve or map")
    options = parser.parse_args(arguments)
    program = options.build / "farfield"
    for fit in (curve_fit(), map_fit()):
        if options.names and fit.name not in options.names:
            continue
        with tempfile.TemporaryDirectory() as folder:
            data = simulate(program, fit, Path(folder))
            print(f"{fit.name}, Farfield: {time_farfield(program, options.device, fit, data, Path(folder))}", flush=True)
        if importlib.util.find_spec("sasmodels"):
            print(f"{fit.name}, sasmodels: {time_peer(fit, data)}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
