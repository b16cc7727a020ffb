"""The reference cases of escher101, whose stored outputs are in `reference_outputs/`."""

from escher101.references import (
    baselines,
    defaults,
    experiments,
    inspection,
    layers,
    network,
    patterns,
    repetition,
    symmetry,
    whole_networks,
)
from escher_ising.reference import Case

CASES: list[Case] = [
    *layers.CASES,
    *network.CASES,
    *whole_networks.CASES,
    *patterns.CASES,
    *defaults.CASES,
    *repetition.CASES,
    *symmetry.CASES,
    *baselines.CASES,
    *inspection.CASES,
    *experiments.CASES,
]
