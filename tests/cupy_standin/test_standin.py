"""The stand-in refuses and allows what CuPy does. With --gpu, CuPy itself answers for the lists."""

import copy
import importlib

import numpy as np
import pytest

REFUSED = """
np.asarray(x)
np.array([x.sum(), x.sum()])
xp.asarray([x.sum(), 1.0])
xp.asarray(["text"])
x + host
host + x
host.__iadd__(x)
x * [1, 2, 3, 4]
x == host
m @ host[:2]
host[i]
xp.exp(host)
xp.where(x > 1, x, host)
xp.where(host > 1, x, x)
xp.concatenate([x, host])
xp.concatenate([x, [1.0]])
xp.stack([x, host])
xp.searchsorted(x, host)
xp.meshgrid(host, host)
xp.linalg.solve(m, host[:2])
x.clip(host, None)
xp.clip(2.0, 0, 1)
xp.broadcast_to(1.0, (2,))
xp.full((2, 4), host)
xp.digitize(x, [1, 2])
x.__setitem__(slice(None), host)
x.__setitem__(slice(2), [1, 2])
range(i.sum())
[1, 2, 3][i[0]]
round(x.sum())
hash(x.sum())
xp.zeros(i.sum())
xp.errstate
xp.block
xp.insert
xp.geomspace
xp.vecdot
xp.random.SeedSequence
xp.random.default_rng(0).normal
xp.random.default_rng(0).permutation
x.setflags
xp.maximum.accumulate(x)
xp.maximum.reduce(x)
xp.multiply.at(x, i, 2)
xp.add.at(x.astype(np.int8), i, 1)
xp.divide(x, x, out=x, where=x > 0)
xp.linalg.eigh(m).eigenvalues
xp.lexsort((x, x))
x.max(initial=0)
xp.sum(x, where=x > 0)
x.take(i, mode="clip")
x.argsort(kind="quicksort")
x.astype(np.float32, casting="same_kind")
xp.einsum("i,i->i", x, x, out=x)
xp.packbits(m > 1, axis=1)
xp.lib.stride_tricks.as_strided(x, (2,), (8,), writeable=False)
scipy("fft").rfft(x, workers=2)
scipy("linalg").cho_factor
scipy("ndimage").correlate1d(x, host)
scipy("ndimage").map_coordinates(x, host[None])
scipy("optimize")
importlib.import_module("scipy.ndimage").gaussian_filter(x, 1)
"""

ALLOWED = """
x[[0, 2]]
x[host > 1]
x[np.array([0, 2])]
x[i[1]]
x[: i[1]]
m[[0, 1], [1, 0]]
m[..., None][1]
x[[]]
m[xp.ix_([0], [0, 1])]
x.take([1, 2])
x * np.float32(2)
np.float32(2) * x
np.float64(2) < x
2 ** -x // 0.125 % 3
x.astype(np.float32) * 0.5
np.exp(x)
np.sum(x)
np.linalg.norm(x)
xp.sqrt(2.0)
xp.asarray([x, x])
xp.asarray([x.min(), x.max()])
xp.stack([x.min(), x.max()])
xp.concatenate((m, m), axis=1)
xp.vstack([x, host])
xp.tile(host, 2)
xp.where(x > 1, 1, x)
xp.count_nonzero(x)
xp.allclose(x, x)
xp.einsum("ij,jk->ik", m, m, optimize=True)
xp.pad(m, ((1, 1), (0, 2)), mode="wrap")
xp.roll(m, (1, 1), axis=(0, 1))
xp.repeat(x, [1, 2, 0, 1])
xp.mgrid[:2, :3]
xp.r_[x, 1.0]
xp.add.outer(x, x)
xp.add.reduceat(x, i)
xp.add(x, 1, out=x)
xp.bincount(i, weights=x[:2], minlength=5)
xp.linalg.eigh(m + m.T)[0]
xp.fft.rfft2(m, s=(4, 4)).real
xp.fft.irfft2(xp.fft.rfft2(m[..., None], s=(4, 3), axes=(0, 1)), s=(4, 3), axes=(0, 1)) + 1
scipy("fft").irfft2(scipy("fft").rfft2(m[None], (4, 6)), (4, 6), overwrite_x=True) + 1
(m + 1j).astype(np.complex64)[None] @ (m - 2j).astype(np.complex64)[None].conj()
xp.lib.stride_tricks.sliding_window_view(x, 2)
m.reshape(1, -1).transpose(1, 0).mean(axis=0, keepdims=True)
m.argsort(kind="stable")
copy.deepcopy(x)
scipy("special").expit(x)
scipy("special").logsumexp(m, axis=1)
scipy("ndimage").gaussian_filter(m, (1, 2), mode="wrap")
scipy("ndimage").map_coordinates(x, x[None] / 2, order=1)
"""


def evaluate(expression, xp):
    def scipy(name):
        return importlib.import_module(f"scipy.{name}" if xp is np else f"cupyx.scipy.{name}")

    host = np.arange(4.0)
    arrays = {"x": xp.arange(4.0), "m": xp.arange(4.0).reshape(2, 2), "i": xp.asarray([0, 2])}
    return eval(expression, {"copy": copy, **globals(), **locals(), **arrays})


@pytest.mark.parametrize("expression", REFUSED.strip().splitlines())
def test_what_numpy_allows_and_cupy_refuses(expression, cupy):
    evaluate(expression, np)
    with pytest.raises((TypeError, ValueError, AttributeError, NotImplementedError, ImportError)):
        evaluate(expression, cupy)


@pytest.mark.parametrize("expression", ALLOWED.strip().splitlines())
def test_what_both_allow_gives_the_same_on_the_device(expression, cupy):
    found, expected = evaluate(expression, cupy), np.asarray(evaluate(expression, np))
    assert isinstance(found, cupy.ndarray)
    np.testing.assert_allclose(found.get(), expected, strict=True)


def test_host_values_may_be_scattered(cupy):
    x = cupy.zeros(4)
    x[[0, 1]] = np.array([1, 2])
    x[x == 0] = [3, 4]
    cupy.add.at(x, [0, 0], 10)
    assert x.tolist() == [21, 2, 3, 4]


def test_the_device_shares_no_memory_with_the_host(cupy):
    host = np.zeros(2)
    x = cupy.asarray(host)
    x += 1
    x.get()[:] = 5
    assert (host.tolist(), x.tolist()) == ([0, 0], [1, 1])
    assert cupy.asarray(x) is x


def test_one_element_is_a_view(cupy):
    x = cupy.arange(2)
    x[0], x[1] = x[1], x[0]
    assert x.tolist() == [1, 1]


def test_a_singular_matrix_gives_invalid_numbers(cupy):
    assert not cupy.isfinite(cupy.linalg.inv(cupy.ones((2, 2)))).all()


def test_a_float_quotient_is_rounded_before_its_floor_is_taken(cupy):
    assert (float(cupy.ones(()) // 0.1), np.ones(()) // 0.1) == (10, 9)


@pytest.mark.parametrize("expression", ["m.T + 1", "xp.exp(m.T)", "m[:, [1, 0]]", "m.T.copy()"])
def test_what_is_computed_is_c_contiguous(expression, cupy):
    assert evaluate(expression, cupy).flags.c_contiguous


def test_a_generator_repeats_itself_from_any_kind_of_seed(cupy):
    for seed in (5, [5, 6], np.random.SeedSequence(5)):
        first = cupy.random.default_rng(seed).random(3, np.float32)
        again = cupy.random.Generator(cupy.random.XORWOW(seed)).random(3, np.float32)
        assert first.tolist() == again.tolist()


def test_random_numbers_are_not_numpys(cupy):
    assert float(cupy.random.default_rng(0).random()) != np.random.default_rng(0).random()


@pytest.mark.usefixtures("waits")  # the real CuPy is silent here
def test_what_is_silently_wrong_in_cupy_raises(cupy):
    x = cupy.zeros(2)
    x[[0, 0]] = 1
    with pytest.raises(ValueError, match="repeated"):
        x[[0, 0]] = [1, 2]
    with pytest.raises(IndexError):
        x[cupy.asarray([2])]
    with pytest.raises(TypeError, match="not on the device"):
        cupy.sum(np.ones(2))  # CuPy hands it to NumPy
    with pytest.raises(ValueError, match="not Hermitian"):
        cupy.fft.irfft2(cupy.asarray([[0, 0, 1j], [0, 0, 0]]))


@pytest.mark.parametrize(
    ("expression", "count"),
    [
        *[("float(x.sum())", 1), ("bool(x[0])", 1), ("x.get()", 1), ("x.tolist()", 1)],
        *[("x[x > 1]", 1), ("xp.where(x)", 1), ("xp.unique(x)", 1), ("xp.bincount(i)", 1)],
        *[("xp.where(x > 1, x, 0).sum()", 0), ("x[i] @ m", 0), ("len(x) + x.size", 0)],
    ],
)
def test_waits_are_counted(expression, count, cupy, waits):
    evaluate(expression, cupy)
    assert len(waits) == count


@pytest.mark.parametrize(
    ("expression", "launches", "moved", "hidden"),
    [
        ("a.T, a[0], a.reshape(-1), a.astype(a.dtype, copy=False), xp.empty(9)", 0, 0, 0),
        ("a + a", 1, 3, 0),
        ("a + a[0]", 1, 2.25, 0),
        ("a.__setitem__(slice(2), a[:2].__iadd__(1))", 1, 1, 0),
        ("xp.add(a[:2], 1, out=a[1:3])", 2, 2, 1),
        ("a.T.copy()", 1, 2, 0),
        ("a.T.reshape(-1)", 1, 2, 2),
        ("a @ a", 1, 3, 0),
        ("a @ a.mT", 2, 5, 2),
        ("a @ a[0]", 4, 2.25, 0),
        ("a[0] @ a[0].T", 1, 0.75, 0),
        ("a[0] @ a[:, 0]", 2, 1.25, 0.5),
        ("xp.matmul(a, a, out=xp.empty_like(a).mT)", 2, 5, 2),
        ("xp.einsum('bij,bjk->bik', a, a)", 1, 3, 0),
        ("xp.einsum('bij,bkj->bik', a, a)", 2, 5, 2),
        ("xp.tensordot(a, a[0], 1)", 1, 2.25, 0),
        ("xp.tensordot(a, a[0], (1, 0))", 2, 4.25, 2),
        ("xp.fft.rfft(a)", 1, 2.5, 0),
        ("xp.fft.rfft(a, axis=0)", 2, 4.5, 2),
        ("xp.fft.rfft2(a, axes=(0, 1))", 2, 5, 0),
        ("xp.fft.rfft2(a, axes=(0, 2))", 3, 7, 2),
        ("xp.fft.irfft(xp.empty((4, 4, 3), complex))", 3, 7.5, 3),
        ("xp.concatenate([a, a])", 2, 4, 0),
        ("xp.asarray(np.ones(9)).get()", 2, 0, 0),
    ],
)
def test_launches_and_bytes_are_counted(expression, launches, moved, hidden, cupy, counts):
    """The bytes are in units of the array a."""
    a = cupy.ones((4, 4, 4))
    counts.clear()
    eval(expression, {"a": a, "xp": cupy, "np": np})
    found = counts.launches, counts.moved / a.nbytes, counts.hidden / a.nbytes
    assert found == (launches, moved, hidden), counts
