"""Times the views of formulas.tsv, beside Fraktaler 3.1.

Fraktaler reports no time, so it is run again on a view that escapes at once, and that time is taken off: its start, its
kernel build and its file do not count. It gets the fastest of its number types that draws each view rightly.
"""

import argparse
import csv
import math
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from fractal import View, median_timings, print_header, print_row, render_command

# Bytes, and bits of the exponent and the mantissa. OpenCL has no long double.
NUMBER_TYPES = {"float": (4, 8, 24), "double": (8, 11, 53), "long double": (16, 15, 64), "doubleexp": (16, 24, 53)}
NOTHING_TO_DO = 'location.real = "3"\nlocation.imag = "3"\nlocation.zoom = "1000"\n'
# Fraktaler takes many minutes for it at full size. It gets a picture this many times narrower, on the CPU and on a GPU.
SHRUNK = {"ship_needle_1e324": (16, 2)}


def our_command(options: argparse.Namespace, view: View, size: str) -> list[str]:
    formula = [f"--{column}={view[column]}" for column in ("formula", "julia", "transform") if view[column]]
    return [*render_command(options, view, size), *formula, "--samples", "1"]


def wisdom(numbers: str, platform: int) -> str:
    size, exponent, mantissa = NUMBER_TYPES[numbers]
    device = f"platform = {platform}, device = 0, enabled = true"
    return (
        f'hardware.only = [{{name = "only", {device}}}]\n[type."{numbers}"]\n'
        f"bytes = {size}\nexponent = {exponent}\nmantissa = {mantissa}\ndevice = [{{{device}, speed = 1.0}}]\n"
    )


def fraktaler_milliseconds(options: argparse.Namespace, view: View, width: int, height: int, folder: Path) -> float:
    on_cpu = options.device == "cpu"
    numbers = view["fraktaler_numbers"] if on_cpu else view["fraktaler_numbers"].replace("long double", "doubleexp")
    subprocess.run([*our_command(options, view, "16x9"), "-o", folder / "view.png"], check=True, capture_output=True)
    subprocess.run([options.build / "farfield", "convert", folder / "view.png", "-o", folder / "view.f3.toml"], check=True)
    settings = [f"image.width = {width}", f"image.height = {height}", "bailout.escape_radius = 256.0"]
    settings += ["render.save_exr = true", 'render.exr_channels = ["N0"]']
    # With tiles of its usual size, a shrunk picture would leave it one core.
    tile = (min(128, width // 8), min(128, height // 4)) if on_cpu else (width // 2, height // 2)
    settings += [f"opencl.tile_width = {tile[0]}", f"opencl.tile_height = {tile[1]}"]
    # A GPU's frame is short beside the scatter of its start.
    frames = 1 if on_cpu or view["name"] in SHRUNK else 4
    if frames > 1:
        settings += ["render.zoom_out_sequence = true", "render.zoom_out_factor = 1.001", f"render.frame_count = {frames}"]
    (folder / "size.toml").write_text("\n".join(settings))
    (folder / "wisdom.toml").write_text(wisdom(numbers, -1 if on_cpu else 0))
    (folder / "nothing.toml").write_text(NOTHING_TO_DO)

    def run(*more: str) -> float:
        start = time.perf_counter()
        command = [options.peer.resolve(), "-b", "-q", "-P", "-w", "wisdom.toml", "view.f3.toml", "size.toml", *more]
        subprocess.run(command, check=True, cwd=folder)
        return 1e3 * (time.perf_counter() - start)

    overhead = min(run("nothing.toml") for _ in range(2))
    return (statistics.median(run() for _ in range(options.peer_runs)) - overhead) / frames


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench formulas", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds farfield")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peer", type=Path, help="Fraktaler 3.1, built with OpenEXR")
    parser.add_argument("--peer-runs", type=int, default=1)
    parser.add_argument("--only", nargs="+", metavar="VIEW")
    options = parser.parse_args(arguments)

    width, height = (1280, 720) if options.device == "cpu" else (1920, 1080)
    with open(Path(__file__).with_name("formulas.tsv"), newline="") as file:
        views = [view for view in csv.DictReader(file, delimiter="\t") if not options.only or view["name"] in options.only]
    print_header(f"View, {width}x{height}", "Farfield, ms", "of which orbits", "Fraktaler 3, ms", "Times as fast")
    ratios = []
    for view in views:
        ours = median_timings([our_command(options, view, f"{width}x{height}")], options.runs)[0]
        comparison: list[object] = ["", ""]
        name = view["name"]
        if options.peer and view["fraktaler_numbers"]:
            shrink = SHRUNK.get(name, (1, 1))[options.device != "cpu"]
            with tempfile.TemporaryDirectory() as folder:
                theirs = fraktaler_milliseconds(options, view, width // shrink, height // shrink, Path(folder)) * shrink**2
            if shrink > 1:
                name += f" (Fraktaler from 1/{shrink**2} of the pixels)"
            if theirs > 0:
                ratios.append(theirs / ours["compute_ms"])
                comparison = [math.floor(theirs), ratios[-1]]
            else:
                comparison = ["lost in its start-up", ""]
        print_row(name, ours["compute_ms"], ours["reference_ms"], *comparison)
    if ratios:
        print_row("geometric mean", "", "", "", statistics.geometric_mean(ratios))
    return 0
