import json
import os

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from escher_ising.errors import InputError
from escher_ising.files import check_output, exists, load_arrays, replacing, save_arrays, write_json

ARRAYS = {"w": np.arange(900.0).reshape(30, 30), "names": np.array(["α", "b"])}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.npz"


def test_a_path_that_cannot_be_looked_up_is_not_called_absent(path):
    assert exists(path.parent) and not exists(path)
    path.symlink_to(path)
    with pytest.raises(InputError, match=r"model\.npz: cannot read: Too many levels"):
        exists(path)


def test_a_file_takes_its_name_only_once_it_is_whole(tmp_path):
    path = tmp_path / "new" / "folder" / ("long" * 60)
    with replacing(path) as file:
        file.write(b"new")
        assert not path.exists()
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"new"]


@pytest.mark.parametrize(
    ("failure", "reported"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), InputError)],
)
def test_a_failed_write_leaves_the_old_file_and_no_other(failure, reported, path):
    path.write_bytes(b"old")
    with pytest.raises(reported), replacing(path) as file:
        file.write(b"new")
        raise failure
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_a_link_and_the_permissions_outlast_a_write(path):
    path.touch(mode=0o600)
    link = path.with_name("link")
    link.symlink_to(path)
    write_json(link, 1)
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "1\n",
        0o600,
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (".", "it is a folder"),
        ("model.npz/inside", "is not a folder"),
        ("pipe", "not an ordinary file"),
        ("link", "also an input"),
        ("long" * 100, "too long"),
    ],
    ids=["folder", "under a file", "pipe", "input", "long name"],
)
def test_an_output_that_cannot_be_written_is_refused(name, cause, path):
    path.touch()
    path.with_name("link").symlink_to(path)
    os.mkfifo(path.with_name("pipe"))
    with pytest.raises(InputError, match=f"cannot write: .*{cause}"):
        check_output(path.parent / name, inputs=[path.with_name("missing"), path])


@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_output_is_refused(locked, path, monkeypatch):
    path.touch()
    barred = path if locked == "file" else path.parent
    monkeypatch.setattr(os, "access", lambda place, mode: place != barred)  # root may write all
    with pytest.raises(InputError, match="is read-only"):
        check_output(path)


def test_checking_an_output_creates_nothing(tmp_path):
    check_output(tmp_path / "new" / "model.npz")
    assert not any(tmp_path.iterdir())


def test_json_keeps_names_in_any_script_or_none(path):
    names = ["壁紙", os.fsdecode(b"caf\xe9")]
    write_json(path, names)
    assert json.loads(path.read_bytes()) == names


def test_arrays_from_a_device_open_on_the_host_in_a_later_release(path, cupy):
    save_arrays(path, "model", 1, ARRAYS | {"w": cupy.asarray(ARRAYS["w"])})
    np.testing.assert_equal(load_arrays(path, "model", 2), ARRAYS)


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ({"format": "weights", "version": 1}, "format is weights, not model"),
        ({"format": "model", "version": 2}, "version is 2, and this release reads up to 1"),
        ({"format": "model"}, "version is None"),
        ({}, "format is not stated"),
        ({"format": "model", "version": 1, "code": np.array({})}, "plain arrays"),
    ],
)
def test_another_kind_of_file_is_refused(stored, cause, path):
    np.savez(path, **stored, **ARRAYS)
    with pytest.raises(InputError, match=f"model.npz: .*{cause}"):
        load_arrays(path, "model", 1)


def test_no_pickle_is_written(path):
    with pytest.raises(InputError, match="note would need a pickle"):
        save_arrays(path, "model", 1, {"note": None})
    assert not path.exists()


def test_a_missing_file_of_arrays(path):
    with pytest.raises(InputError, match=r"model\.npz: cannot read: No such file"):
        load_arrays(path, "model", 1)


def test_a_truncated_file_of_arrays(path):
    save_arrays(path, "model", 1, ARRAYS)
    content = path.read_bytes()
    for length in range(0, len(content), 37):
        path.write_bytes(content[:length])
        with pytest.raises(InputError, match=r"model\.npz: damaged"):
            load_arrays(path, "model", 1)


def test_a_wrong_bit_never_gives_other_arrays(path):
    save_arrays(path, "model", 1, ARRAYS)
    content = path.read_bytes()
    for position in [*range(650), *range(len(content) - 500, len(content))]:
        damaged = bytearray(content)
        damaged[position] ^= 1 << position % 3
        path.write_bytes(damaged)
        try:
            arrays = load_arrays(path, "model", 1)
        except InputError as error:
            assert "model.npz: " in str(error)
        else:
            assert arrays.keys() == ARRAYS.keys()
            assert_array_equal(arrays["w"], ARRAYS["w"])


def test_a_shape_that_has_shrunk_is_noticed(path):
    save_arrays(path, "model", 1, ARRAYS)
    path.write_bytes(path.read_bytes().replace(b"(30, 30)", b"(10, 30)"))
    with pytest.raises(InputError, match="damaged"):
        load_arrays(path, "model", 1)
