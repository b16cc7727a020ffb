"""How often the classifiers are right on pictures that the fit never saw, and how sure they are.

python benchmarks/classify_accuracy.py [PICTURES_PER_GROUP] [PART ...]

paper   the paper's test
seeds   new seeds of the kinds in `scenes.FITTED`
steep   views at 35° to 55°: of clean textures, and of hand-made patterns in poor light
damage  kinds of damage that are not in the fit
others  the pictures of `pictures.py`, which are made in another way
none    pictures that are no pattern
"""

import sys

import numpy as np
from pictures import MAKERS
from scenes import FITTED, UNSEEN, scene

import escher101
from escher101 import GROUPS

SEED = 1_700_000  # a multiple of 17, and past every seed of the fit


def report(label, pairs):
    """From pairs of the right answer and ours. Gives (confidence, whether right) for each group."""
    pairs = list(pairs)
    right = sum(truth == answer for truth, answer, _ in pairs)
    wrong = [f"{truth}→{answer}" for truth, answer, _ in pairs if truth != answer]
    print(f"{label:28} {right:4} of {len(pairs):4}  {' '.join(wrong[:10])}", flush=True)
    return [(confidence, truth == answer) for truth, answer, confidence in pairs if answer]


def answered(truth, pixels, method="robust", shapes=False, is_stretched=False):
    found = escher101.classify(pixels, method, shapes=shapes)
    return truth, found.affine_group if is_stretched else found.group, found.confidence


def on_scenes(kind, count):
    scenes = (scene(kind, SEED + index) for index in range(17 * count))
    return report(
        kind, (answered(s.group, s.pixels, "robust", s.shapes, s.is_stretched) for s in scenes)
    )


def calibration(calls):
    confidences, right = np.transpose(calls)
    for low, high in ((0, 0.7), (0.7, 0.95), (0.95, 1.01)):
        chosen = (confidences >= low) & (confidences < high)
        print(f"  confidence from {low}: {right[chosen].sum():.0f} of {chosen.sum()} right")


def paper(count):
    patterns = escher101.generate("all", 100 * count, SEED, batch=500)
    views = escher101.augment(patterns, SEED + 1, zoom=(1, 2))
    truths = [GROUPS[label] for label in patterns.labels]
    for method in ("umethod", "robust"):
        report(method, map(answered, truths, views, [method] * len(views)))


def seeds(count):
    elsewhere = ("no_pattern", "quasicrystal", "mottled", "shuffled", "frieze", "slanted")
    kinds = [make.__name__ for make in FITTED if make.__name__ not in elsewhere]
    calibration([call for kind in kinds for call in on_scenes(kind, count)])


def steep(count):
    on_scenes("steep, undamaged", 3 * count)
    on_scenes("steep", 3 * count)


def damage(count):
    calibration([call for kind in UNSEEN for call in on_scenes(kind, count)])


def others(count):
    rng, calls = np.random.default_rng(SEED), []
    for kind, make in MAKERS.items():
        calls += report(kind, (answered(name, make(name, rng)) for name in GROUPS * count))
    calibration(calls)


def none(count):
    on_scenes("no_pattern", 3 * count)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (paper, seeds, steep, damage, others, none)}
    for name in sys.argv[2:] or parts:
        parts[name](int(sys.argv[1]) if sys.argv[1:] else 2)
