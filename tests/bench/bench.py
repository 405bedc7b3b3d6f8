"""Prints the benchmark tables.

usage: ./dev bench [formulas|fractal|processes|scattering|scattering_fit|series_and_posterior|suggestions] [OPTIONS]    Each takes --help. With none, all run without their peers.
"""

import sys

import formulas
import fractal
import processes
import scattering
import scattering_fit
import series_and_posterior
import suggestions

SUITES = {"formulas": formulas.main, "fractal": fractal.main, "processes": processes.main, "scattering": scattering.main, "scattering_fit": scattering_fit.main}
SUITES |= {"series_and_posterior": series_and_posterior.main, "suggestions": suggestions.main}

if __name__ == "__main__":
    build, words = sys.argv[1:3], sys.argv[3:]
    if not words:
        sys.exit(max(run(build) for run in SUITES.values()))
    sys.exit(SUITES[words[0]](build + words[1:]) if words[0] in SUITES else __doc__)
