"""The reference cases of isingprior, whose stored outputs are in `reference_outputs/`."""

from escher_ising.reference import Case
from isingprior.references import (
    defaults,
    dithering,
    experiments,
    learners,
    models,
    restoration,
    safeguards,
    scoring,
)

MODULES = (dithering, models, learners, safeguards, restoration, scoring, defaults, experiments)
CASES: list[Case] = [case for module in MODULES for case in module.CASES]
