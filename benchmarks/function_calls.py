"""The calls that functions.py times, and their inputs, as expressions."""

import numpy as np
from ising_data import PHOTOGRAPH, dense_model
from PIL import Image

import escher101
import isingprior

# each: patterns of a group. batch: views for a network. side: of a picture. rows: of a table.
SIZES = {
    "small": {"each": 3, "batch": 1, "side": 128, "rows": 500, "width": 10},
    "usual": {"each": 20, "batch": 25, "side": 1000, "rows": 5000, "width": 30},
    "large": {"each": 200, "batch": 250, "side": 3162, "rows": 50_000, "width": 30},
}


def written(path, write):
    write(path)
    return path


TOOLS = {name: getattr(m, name) for m in (escher101, isingprior) for name in m.__all__}
TOOLS |= {"np": np, "Image": Image, "PHOTOGRAPH": PHOTOGRAPH}
TOOLS |= {"dense_model": dense_model, "written": written}
INPUTS = {
    "noise": "np.random.default_rng(0).random((17 * each, 32, 32), np.float32)",
    "patterns": "generate('all', each)",
    "alike": "generate('p6', each)",
    "images": "patterns.images()",
    "views": "augment(patterns)",
    "labels": "patterns.labels",
    "few": "views[:batch]",
    "classes": "labels[:batch]",
    "wallpaper": "generate('p4g').images(side)[0]",
    "view": "wallpaper[: side // 4 + 96, : side // 4 + 96]",
    "net": "EscherNet.pretrained('eschernet102')",
    "tied": "EscherNet.stored('eschernet101')",
    "weights": "written(folder / 'weights.npz', net.save)",
    "arrays": "EscherNet().parameters",
    "space": "baselines.scale_space(view)",
    "descriptors": "[baselines.descriptors_of(own) for own in views]",
    "words": "descriptors[0][np.arange(500) % len(descriptors[0])]",
    "features": "baselines.fourier_features(views)",
    "points": "np.eye(17, 50)[labels] + 0.3 * noise.reshape(len(noise), -1)[:, :50]",
    "squares": "(n := (points**2).sum(1)) + n[:, None] - 2 * points @ points.T",
    "kernel": "baselines.gaussian_kernel(squares, 2)",
    "signs": "np.where(labels == np.arange(17)[:, None], 1, -1)",
    "heat": "inspection.grad_cam(net, few[:1], classes[:1])",
    "peaks": "np.random.default_rng(0).random((17 * each, 2))",
    "strengths": "inspection.orientation_strengths(few[0])",
    "picture": "Image.open(PHOTOGRAPH).convert('L').resize((side, side))",
    "photo": "written(folder / 'photo.png', picture.save)",
    "grey": "np.asarray(picture) / 255",
    "binary": "dither(grey)",
    "noisy": "np.where(np.random.default_rng(0).random(binary.shape) < 0.1, -binary, binary)",
    "prior": "learn(cut_patches(binary, 8), 'nmf', patch=8)",
    "planted": "dense_model(width)",
    "spins": "sample(planted, rows, sweeps=30)",
    "model": "learn(spins, 'plm')",
    "stored": "written(folder / 'model.npz', lambda path: save_model(path, model))",
    "table": "written(folder / 'table.csv', lambda path: np.savetxt(path, spins, '%d', ','))",
}
WALLPAPER_CALLS = """
generate('all', each)
wallpaper_cells(noise, p6m := group_named('p6m'), lattice_for(p6m))
augment(patterns)
present(images, 0.5, 0.2, mask=True)
seamless(alike)
patterns.images()
Patterns.join([patterns, patterns])
classify(wallpaper)
classify(wallpaper, 'umethod')
classify(wallpaper, 'eschernet102')
classify(wallpaper, shapes=True)
classify(grey)
symmetry.u_method(wallpaper)
EscherNet()
EscherNet.pretrained('eschernet101')
EscherNet.stored('eschernet102')
EscherNet.load(weights)
net.save(folder / 'saved.npz')
net.logits(few)
net.activations(few, 'conv2')
net.trace(few[: 1 + batch // 10])
net.loss_and_gradients(few, classes)
net.calibrate([few, few])
net.assign(net.parameters)
tied.untied()
sgd_step(arrays, arrays, arrays, 0.01)
baselines.train_bag_of_words(views, labels)
baselines.train_fourier(views, labels)
baselines.train_last_layer(net, views, labels)
baselines.scale_space(view)
baselines.find_keypoints(space)
baselines.descriptors_of(view)
baselines.k_means(points, 3 * each)
baselines.learn_vocabulary(descriptors)
[baselines.bag_of(own, words) for own in descriptors]
baselines.fourier_features(views)
baselines.augmented_variance_ratio(features, labels)
baselines.select_features(features, labels)
baselines.gaussian_kernel(squares, 2)
baselines.solve_dual(kernel, signs[0], 4)
baselines.solve_duals(kernel, signs, 4)
baselines.fit_ecoc(points, labels, 4, 2)
baselines.tune_ecoc(points, labels)
inspection.grad_cam(net, few, classes)
inspection.heat_peaks(heat.maps[0], heat.field)
inspection.peak_distances(peaks)
inspection.heat_period(heat.maps[0], heat.field)
inspection.unit_layers(net)
inspection.maximise(net, 'conv2', range(1 + each // 10), steps=100)
inspection.hough(view)
inspection.orientation_strengths(view)
inspection.orientation_histogram(strengths)
inspection.least_angle_between(inspection.dominant_angles(strengths))
inspection.scale_of(wallpaper)
inspection.t_sne(points)
"""
ISING_CALLS = """
learn(spins)
learn(spins, 'plm', resamples=20)
learn_from_pictures(photo, 8, 'nmf')
sample(model, rows)
score(model, spins)
denoise(noisy, prior)
restoration.estimate_flip(noisy, prior)
load_table(table)
as_table(spins)
load_patches(photo)
save_model(folder / 'saved.npz', model)
load_model(stored)
export_model(folder / 'exported', model)
dither(grey)
riemersma(grey)
diffuse(grey)
cut_patches(binary, 8)
moments_of(spins)
naive_mean_field(spins)
bethe(spins)
exact(spins[:, :20])
monte_carlo(spins)
pseudolikelihood(spins)
sparse_network(spins)
metropolis(model.w, model.h, rows, 100)
model.energy(spins)
analysis.profiles.along(prior, (0, 0), (0, 1))
analysis.profiles.boundary_strengths(prior)
analysis.decay.fit_decay(analysis.profiles.mean_profile(prior))
analysis.sublattices.nearest(prior)
analysis.sublattices.next_nearest(prior)
analysis.sublattices.frustrated_plaquettes(prior)
analysis.statistics.statistics_of(spins)
analysis.heat.specific_heat(model)
"""
CALLS = {
    "escher101": WALLPAPER_CALLS.strip().splitlines(),
    "isingprior": ISING_CALLS.strip().splitlines(),
}
