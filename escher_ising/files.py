"""Writing files so that none is half written or lost, and the versioned .npz format.

The rule for every output of a command: it replaces only a file of the same kind that it can tell
it wrote, unless --overwrite is given. Every file goes through `replacing`, which sees to that.
"""

import json
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from escher_ising.backend import Array, to_host
from escher_ising.errors import InputError, require
from escher_ising.marks import add_mark, add_npz_mark, kind_of
from escher_ising.pages import file_of

type PathLike = str | os.PathLike[str]

_overwrite = ContextVar("overwrite", default=True)  # in Python, saving replaces, as in NumPy


@contextmanager
def overwriting(allowed: bool) -> Iterator[None]:
    """Within this block, whether a file that is not ours may be replaced."""
    token = _overwrite.set(allowed)
    try:
        yield
    finally:
        _overwrite.reset(token)


def exists(path: PathLike) -> bool:
    """Unlike `Path.exists`, it names the cause where it cannot tell, as in a closed folder."""
    with _naming(path, "cannot read"):
        return _is_there(Path(path))


def is_folder(path: Path) -> bool:
    return exists(path) and path.is_dir()


def _is_there(path: Path) -> bool:
    with suppress(FileNotFoundError, NotADirectoryError):
        return bool(path.stat())
    return False


def check_output(path: PathLike, inputs: Iterable[PathLike] = (), kind: str | None = None) -> None:
    """Refuse an output that cannot be written, is one of the inputs, or must not be replaced.

    Commands call this before they compute, so that no work is lost to a mistyped path. Without
    `kind`, a file of ours of another kind is refused only when the new one has been written.
    """
    check_writable(path)
    if not Path(path).exists():
        return
    is_input = any(file.exists() and file.samefile(path) for file in map(file_of, inputs))
    require(not is_input, f"{path}: cannot write: it is also an input")
    if not _overwrite.get():
        found, advice = kind_of(Path(path)), "choose another name, or add --overwrite"
        require(found, f"{path}: exists, and is not as this program wrote it: {advice}")
        require(kind in (None, found), f"{path}: holds another kind of output ({found}): {advice}")


def check_writable(path: PathLike, name: PathLike | None = None) -> None:
    target, name = Path(os.path.realpath(path)), name or path
    with _naming(name, "cannot write"):
        if _is_there(target):
            require(not target.is_dir(), f"{name}: cannot write: it is a folder")
            require(target.is_file(), f"{name}: cannot write: it is not an ordinary file")
            require(os.access(target, os.W_OK), f"{name}: cannot write: it is read-only")
        folder = next(parent for parent in target.parents if parent.exists())
        require(folder.is_dir(), f"{name}: cannot write: {folder} is not a folder")
        require(os.access(folder, os.W_OK), f"{name}: cannot write: {folder} is read-only")


@contextmanager
def replacing(path: PathLike, kind: str | None = None) -> Iterator[BinaryIO]:
    """A file to write to, which takes the name `path` only once it is whole.

    `kind` is for the mark, in a file that does not state its own format: see `marks`.
    """
    check_writable(path)
    target = Path(os.path.realpath(path))  # write through a link, not over it
    draft, suffix = target.with_name(f".{secrets.token_hex(8)}.tmp"), Path(path).suffix.lower()
    with _naming(path, "cannot write"):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("x+b") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                if kind:
                    add_mark(file, suffix, kind)
            if target.exists() and not _overwrite.get():
                check_output(path, kind=kind_of(draft, suffix) or "unmarked")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Clear away what a killed run was in the middle of. The caller holds the folder's lock."""
    for draft in folder.glob(f".{'[0-9a-f]' * 16}.tmp"):
        draft.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path, "report" if Path(path).suffix == ".md" else None) as file:
        file.write(text.encode(errors="backslashreplace"))


def write_json(path: PathLike, value: object) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def save_arrays(path: PathLike, kind: str, version: int, arrays: Mapping[str, Any]) -> None:
    """Write an .npz file that says what it is: the arrays, `format` and `version`."""
    stored: dict[str, Any] = {name: to_host(array) for name, array in arrays.items()}
    pickled = [name for name, array in stored.items() if array.dtype.hasobject]
    require(not pickled, f"{path}: cannot write: {', '.join(pickled)} would need a pickle")
    with replacing(path) as file:
        # These two come last, so that damage which cuts the list of arrays short loses them too.
        np.savez(file, **stored, format=kind, version=version)
        add_npz_mark(file)
        file.flush()
        os.fsync(file.fileno())  # a model is worth keeping through a power cut


def load_arrays(path: PathLike, kind: str, version: int) -> dict[str, Array]:
    """The arrays of a file from `save_arrays`, of this kind and no later than this version."""
    arrays = read_npz(path)
    found, found_version = str(arrays.pop("format", "")), arrays.pop("version", np.array(None))
    require(found == kind, f"{path}: its format is {found or 'not stated'}, not {kind}")
    require(
        found_version.tolist() in range(1, version + 1),
        f"{path}: its format version is {found_version}, and this release reads up to {version}",
    )
    return arrays


def read_npz(path: PathLike) -> dict[str, Array]:
    """Every array in an .npz file. Pickles are refused."""
    with _naming(path, "cannot read"), Path(path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file) as archive:
                # NumPy alone would parse a damaged header before the checksum is reached.
                require(archive.zip and archive.zip.testzip() is None, "wrong checksum")
                return {name: np.asarray(array) for name, array in archive.items()}
        except (ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path}: damaged, or not an .npz file of plain arrays") from error


@contextmanager
def _naming(path: PathLike, action: str) -> Iterator[None]:
    """Turn the system's errors into one line that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {action}: {error.strerror or error}") from error
