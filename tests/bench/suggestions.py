"""How often `farfield suggest` has the true model among its first three, on simulated curves with 3% noise."""

import argparse
import csv
import json
import math
import random
import resource
import tempfile
import time
from pathlib import Path

from scattering_fit import NOISE, Settings, run, write

Ranges = dict[str, tuple[float, float]]
# Each value is drawn log-uniformly from its range.
MODELS: dict[str, Ranges] = {
    "sphere": {"radius": (20, 200), "radius_pd": (0.02, 0.25)},
    "sphere@hardsphere": {"radius": (25, 120), "volfraction": (0.1, 0.4)},
    "ellipsoid": {"radius_polar": (15, 250), "radius_equatorial": (15, 250)},
    "ellipsoid@hayter_msa": {"radius_polar": (28, 45), "radius_equatorial": (15, 22), "volfraction": (0.02, 0.1), "charge": (10, 40)},
    "cylinder": {"radius": (10, 80), "length": (60, 800)},
    "core_shell_sphere": {"radius": (25, 150), "thickness": (8, 50), "sld_shell": (4, 7)},
    "core_shell_cylinder": {"radius": (15, 50), "thickness": (10, 30), "length": (150, 600), "sld_shell": (5.5, 9)},
    "hollow_cylinder": {"radius": (20, 80), "thickness": (8, 30), "length": (200, 700)},
    "parallelepiped": {"length_a": (25, 50), "length_b": (70, 150), "length_c": (200, 500)},
    "vesicle": {"radius": (60, 300), "thickness": (15, 50), "radius_pd": (0.03, 0.2)},
    "flexible_cylinder": {"length": (800, 3000), "kuhn_length": (60, 200), "radius": (8, 25)},
    "lamellar": {"thickness": (20, 120)},
    "mono_gauss_coil": {"rg": (25, 150)},
    "polymer_excl_volume": {"rg": (30, 150), "porod_exp": (1.4, 1.8)},
    "fractal": {"radius": (10, 40), "fractal_dim": (1.6, 2.8), "cor_length": (100, 400)},
    "power_law": {"power": (1.5, 4)},
    "dab": {"cor_length": (15, 150)},
    "lorentz": {"cor_length": (15, 150)},
    "teubner_strey": {"d": (70, 300), "xi": (50, 200)},
    "broad_peak": {"peak_pos": (0.03, 0.15), "correlation_length": (30, 120), "porod_exp": (2.5, 3.5)},
}


def simulate(program: Path, model: str, truth: Settings, noise: random.Random, path: Path) -> None:
    """On a background that hides the weakest tenth of the curve."""
    run(program, ["scatter", "--model", model, "--curve", "0.003:0.4:150", "--device", "cpu", "-o", str(path)], {**truth, "background": 0})
    with open(path, newline="") as file:
        q, bare = zip(*((float(row["q"]), float(row["intensity"])) for row in csv.DictReader(file)))
    exact = [value + sorted(bare)[len(bare) // 10] for value in bare]
    measured = [value * noise.gauss(1, NOISE) for value in exact]
    write(path, {"q": list(q), "intensity": measured, "error": [NOISE * value for value in exact]})


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench suggestions", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds farfield")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--rounds", type=int, default=1, help="curves for each model")
    parser.add_argument("names", nargs="*", help="only these models")
    options = parser.parse_args(arguments)
    program = options.build / "farfield"
    places: list[int] = []
    for model in (options.names or list(MODELS)) * options.rounds:
        noise = random.Random(f"{options.seed} {model} {len(places) // len(options.names or MODELS)}")
        truth = {name: math.exp(noise.uniform(math.log(low), math.log(high))) for name, (low, high) in MODELS[model].items()}
        with tempfile.TemporaryDirectory() as folder:
            simulate(program, model, truth, noise, Path(folder, "data.csv"))
            start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            run(program, ["suggest", f"{folder}/data.csv", "--device", "cpu", "-o", f"{folder}/ranking.json"], {})
            wall, cpu = time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
            ranking = json.loads(Path(folder, "ranking.json").read_text())["ranking"]
        names = [entry["model"] for entry in ranking]
        places.append(names.index(model) + 1 if model in names else len(names) + 1)
        first = ", ".join(f"{entry['model']} {entry['reduced_chi2']:.3g}" for entry in ranking[:3])
        print(f"{model:22} place {places[-1]:2}  {wall:4.1f} s, {cpu:4.1f} s of processor time  {first}", flush=True)
    print(f"seed {options.seed}: first in {places.count(1)}, among the first three in {sum(place <= 3 for place in places)} of {len(places)}")
    return 0
