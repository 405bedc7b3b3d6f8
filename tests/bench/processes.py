"""Times what users run, as whole processes, at the usual size and at ten times that."""

import argparse
import csv
import json
import os
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from fractal import print_header, print_row

ROD = "background=0 radius_polar=180 radius_equatorial=60 theta=70 phi=30 " + " ".join(
    f"{name}_pd={width} {name}_pd_n=35 {name}_pd_nsigma=3"
    for name, width in (("radius_polar", 0.1), ("radius_equatorial", 0.1), ("theta", 15), ("phi", 15))
)
TEN_TIMES = "--size 6072x3416"

# In order, since later ones read what earlier ones wrote. {deep} is a view that nothing was tuned to.
JOBS = {
    "Start and stop": "--version",
    "First picture, with empty caches": "render --size 64x64 -o first.png",
    "The same again": "render --size 64x64 -o first.png",
    "Home view to PNG, 1920x1080": "render -o home.png",
    "Ten times the pixels": f"render {TEN_TIMES} -o poster.png",
    "Home view to CSV": "render -o home.csv",
    "Ten times the rows": f"render {TEN_TIMES} -o large.csv",
    "Deep view to PNG, 1 sample": "render {deep} --samples 1 -o deep.png",
    "4 samples": "render {deep} -o deep.png",
    "40 samples": "render {deep} --samples 40 -o deep.png",
    "Histogram colouring": "render {deep} --colouring histogram -o histogram.png",
    "Distance colouring": "render {deep} --colouring distance -o distance.png",
    "Open a 21-megapixel PNG, write `.kfr` and `.f3.toml`": "convert poster.png -o view.kfr -o view.f3.toml",
    "Open a `.kfr`": "convert view.kfr -o view.toml",
    "Open an `.f3.toml`": "convert view.f3.toml -o view.toml",
    "Video, 5 s at 1280x720 to 1e3": "video {deep} --zoom 1e3 --size 1280x720 --seconds 5 -o zoom.mp4",
    "Rod with four 35-point distributions, 512² map to CSV": f"scatter {ROD} --size 512 --qmax 0.3 -o rod.csv",
    "Ten times the points": f"scatter {ROD} --size 1620 --qmax 0.3 -o large.csv",
    "The 512² map to PNG": f"scatter {ROD} --size 512 --qmax 0.3 -o rod.png",
    "Its circular average": f"scatter {ROD} --size 512 --qmax 0.3 --cut circular -o cut.csv",
    "A map of a million points to CSV": f"scatter {ROD} --size 1000 --qmax 0.3 -o million.csv",
    "Open that, and write it again": "convert million.csv -o copy.csv",
}


@dataclass
class Run:
    seconds: float
    megabytes: int
    timings: dict[str, float]


def run_once(command: list[str], folder: str) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env={**os.environ, "XDG_CACHE_HOME": folder}, stdout=subprocess.PIPE) as job:
        _, status, usage = os.wait4(job.pid, 0)
        seconds = time.perf_counter() - start
        output = job.communicate()[0]
    if status != 0:
        raise RuntimeError(f"failed: {shlex.join(command)}")
    return Run(seconds, usage.ru_maxrss // 1000, json.loads(output) if "--timings" in command else {})


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench processes", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds farfield")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--runs", type=int, default=3, help="for jobs of less than a second")
    parser.add_argument("--no-video", action="store_true", help="for a machine without ffmpeg")
    options = parser.parse_args(arguments)

    with open(Path(__file__).parent.parent / "data/views/views.tsv", newline="") as file:
        view = next(view for view in csv.DictReader(file, delimiter="\t") if view["name"] == "spiral_1e30")
    deep = f"--re={view['real']} --im={view['imag']} --zoom {view['zoom']}"

    print_header("Whole process", "ms", "of which device start", "of which computing", "Written, MB", "Peak memory, MB")
    with tempfile.TemporaryDirectory() as folder:
        for title, words in JOBS.items():
            command = [str(options.build.resolve() / "farfield"), *words.format(deep=deep).split()]
            if command[1] == "video" and options.no_video:
                continue
            if command[1] in ("render", "video", "scatter"):
                command += ["--device", options.device, "--timings"]
            runs = [run_once(command, folder)]
            if runs[0].seconds < 1 and "empty caches" not in title:
                runs += [run_once(command, folder) for _ in range(options.runs - 1)]
            median = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
            written = sum(Path(folder, name).stat().st_size for flag, name in zip(command, command[1:]) if flag == "-o")
            parts = [round(median.timings[key]) if median.timings else "" for key in ("setup_ms", "compute_ms")]
            print_row(title, round(1e3 * median.seconds), *parts, written / 1e6, median.megabytes)
    return 0
