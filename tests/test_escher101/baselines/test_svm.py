import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from escher101 import InputError
from escher101.baselines import gaussian_kernel, smo, solve_dual, solve_duals, svm


def problem(seed, width=1.5):
    """Three machines, each shown its own share of 50 points, of which some are equal."""
    rng = np.random.default_rng(seed)
    points = rng.standard_normal((50, 3))
    points[40:] = points[:10]
    signs = np.sign(points.T + rng.standard_normal((3, 50))).astype(int)
    signs *= rng.random((3, 50)) < [[1], [0.6], [0.3]]
    signs[:, :2] = 1, -1
    return gaussian_kernel(cdist(points, points, "sqeuclidean"), width), signs


@given(st.integers(0, 1000), st.sampled_from([0.01, 1, 30]), st.sampled_from([0.3, 1, 4]))
def test_the_optimality_conditions_hold(seed, penalty, width):
    kernel, signs = problem(seed, width)
    weights, biases = solve_duals(kernel, signs, penalty, tolerance=1e-6)
    alphas, margins = signs * weights, signs * (weights @ kernel + biases[:, None])
    assert (weights[signs == 0] == 0).all() and alphas.min() >= 0 and alphas.max() <= penalty
    assert_allclose(weights.sum(axis=1), 0, atol=1e-10)
    assert (margins[(signs != 0) & (alphas < penalty)] >= 1 - 1e-6).all()
    assert (margins[alphas > 0] <= 1 + 1e-6).all()


@pytest.mark.parametrize(("penalty", "width"), [(0.3, 1), (5, 0.3), (5, 1.5)])
def test_the_batched_solver_gives_the_outputs_of_plain_smo(penalty, width):
    """Equal points may share their weight in any way, so only the outputs are unique."""
    kernel, signs = problem(1, width)
    for y, weights, bias in zip(signs, *solve_duals(kernel, signs, penalty, 1e-8), strict=True):
        w, b = solve_dual(kernel[y != 0][:, y != 0], y[y != 0], penalty, 1e-8)
        assert_allclose(kernel @ weights + bias, kernel[:, y != 0] @ w + b, atol=1e-5)


def test_plain_smo_closes_the_duality_gap_for_any_kernel_on_a_gpu(cupy):
    points = np.random.default_rng(0).standard_normal((20, 3))
    kernel, y = points @ points.T, np.sign(points[:, 0] + points[:, 1] ** 2 - 1)
    w, b = solve_dual(cupy.asarray(kernel), cupy.asarray(y), penalty=2, tolerance=1e-7)
    w = w.get()
    primal = w @ kernel @ w / 2 + 2 * np.maximum(1 - y * (kernel @ w + b), 0).sum()
    assert primal == pytest.approx(y @ w - w @ kernel @ w / 2, abs=1e-5)


def test_equal_points_do_not_stall_it_when_rounding_leaves_the_kernel_asymmetric(monkeypatch):
    monkeypatch.setattr(svm, "MAX_STEPS", 2000)
    signs = np.resize([1, -1], (1, 24))
    for rng in map(np.random.default_rng, range(100)):
        points = rng.random((6, 12))[2 * rng.integers(3, size=24) + (signs[0] > 0)]
        kernel = gaussian_kernel(cdist(points, points, "sqeuclidean"), 2)
        kernel -= 2e-7 * rng.random(kernel.shape) * (rng.random(kernel.shape) < 0.5)
        np.fill_diagonal(kernel, 1)
        (weights,), (bias,) = solve_duals(kernel.astype(np.float32), signs, penalty=1000)
        assert (signs * (kernel @ weights + bias)).min() == pytest.approx(1, abs=2e-3)


def test_two_points_have_the_weights_found_by_hand():
    kernel = gaussian_kernel(np.array([[0.0, 4], [4, 0]]), width=2)
    weights, biases = solve_duals(kernel, np.array([[1, -1]]), penalty=100)
    assert_allclose(weights, np.array([[1, -1]]) / (1 - np.exp(-1)))
    assert_allclose(biases, 0, atol=1e-12)


def test_the_outputs_are_scikit_learns():
    peer = pytest.importorskip("sklearn.svm").SVC(C=5, kernel="precomputed", tol=1e-8)
    kernel, signs = problem(0)
    for y, weights, bias in zip(signs, *solve_duals(kernel, signs, 5, 1e-8), strict=True):
        peer.fit(kernel[y != 0][:, y != 0], y[y != 0])
        expected = peer.decision_function(kernel[:, y != 0])
        assert_allclose(kernel @ weights + bias, expected, atol=1e-4)


def test_each_solution_on_a_path_is_that_of_its_penalty_alone():
    (kernel, signs), penalties = problem(2), [0.1, 1, 10]
    for penalty, (w, b) in zip(
        penalties, svm.solution_path(kernel, signs, penalties, 1e-8), strict=True
    ):
        weights, biases = solve_duals(kernel, signs, penalty, 1e-8)
        assert_allclose(w @ kernel + b[:, None], weights @ kernel + biases[:, None], atol=1e-5)


def test_what_cannot_be_solved_is_refused(monkeypatch):
    kernel, signs = problem(0)
    with pytest.raises(InputError, match="both signs"):
        solve_duals(kernel, np.abs(signs), 1)
    with pytest.raises(InputError, match="above 0"):
        solve_duals(kernel, signs, 0)
    monkeypatch.setattr(svm, "MAX_STEPS", 40)
    with pytest.raises(InputError, match="lower the penalty"):
        solve_duals(kernel, signs, 1000)
    monkeypatch.setattr(smo, "MAX_STEPS", 40)
    with pytest.raises(InputError, match="lower the penalty"):
        solve_dual(kernel, signs[0], 1000)
