"""A set of files that is replaced all at once, in a folder that may hold the user's files too.

New files are written to a hidden folder, and one rename commits them. They are then moved into place. If a
kill comes between the two, readers take them from the hidden folder and the next writer finishes the move.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from toplabel_torch.errors import RunError

FORMAT = 2
MANIFEST, REPORT = "run.json", "report.html"
SOURCES = ("sentences.parquet", "documents.parquet", "labels.json", "model.json", "model.safetensors")
DERIVED = (REPORT, "topics.json")  # Written from the others at each save, and never read.
FILES = (MANIFEST, *DERIVED, *SOURCES)
CHECKPOINT, STAGING, COMMITTED, LOCK = (f".toplabel-{name}" for name in ("checkpoint", "staging", "committed", "lock"))
FITTING = ".toplabel-fitting"


def claim(folder: Path | None, overwrite: bool, resume: bool) -> bool:
    """Before a fit, refuse a folder that it could not be saved to. Says whether there is a fit to resume."""
    if folder is None:
        if resume:
            raise RunError("To resume, give the output folder of the unfinished run.")
        return False
    unfinished = os.path.lexists(folder / CHECKPOINT)
    if unfinished and not (resume or overwrite):
        raise RunError(
            f"{folder} holds an unfinished run. Pass --resume to go on with it, or --overwrite to start again."
        )
    # A checkpoint beside a finished run comes from a fit that was told to overwrite it.
    check_writable(folder, overwrite or unfinished)
    return resume and unfinished


@contextmanager
def reserved(folder: Path) -> Iterator[None]:
    """Keep other fits out of the folder, which has room for one checkpoint. The lock dies with its process."""
    folder.resolve().mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / FITTING).acquire(timeout=0)
    except Timeout:
        raise RunError(f"Another fit is running in {folder}. Wait for it, or choose another folder.") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows cannot remove an open file.
                (folder / FITTING).unlink()


def check_writable(folder: Path, overwrite: bool) -> None:
    """Refuse to replace a run unasked, or a file that no run wrote."""
    _try_making(folder)
    if not holds_run(folder):
        if foreign := [name for name in FILES if (folder / name).exists()]:
            raise RunError(f"{folder} has a {foreign[0]} that is not part of a run. Move it, or choose another folder.")
    elif not overwrite:
        raise RunError(f"{folder} already holds a run. Choose another folder, or pass --overwrite (overwrite=True).")


def holds_run(folder: Path) -> bool:
    return b'"toplabel_torch"' in stamp(folder)[1]


def stamp(folder: Path) -> tuple[Path, bytes]:
    """Equal for as long as the same save is in the same place."""
    manifest = _current(folder, MANIFEST)
    return folder.resolve(), b"".join(manifest.read_bytes().splitlines()) if manifest.is_file() else b""


@contextmanager
def writing(folder: Path, manifest: dict[str, Any], overwrite: bool) -> Iterator[Path]:
    """Gives the folder to write the files in. They appear in `folder` only if the block ends well."""
    check_writable(folder, overwrite)
    folder.resolve().mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        check_writable(folder, overwrite)
        _finish_move(folder)
        staging = folder / STAGING
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
            digests = {path.name: _digest(path) for path in sorted(staging.iterdir()) if path.name != REPORT}
            write_json(staging / MANIFEST, {"format": FORMAT, **manifest, "sha256": digests}, indent=1)
            for path in staging.iterdir():
                flush(path)
            staging.rename(folder / COMMITTED)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        _finish_move(folder)


def opened(folder: Path) -> tuple[dict[str, Any], dict[str, Path]]:
    """A run's manifest and its files, each checked against its digest."""
    if not _current(folder, MANIFEST).is_file():
        unfinished = " It has an unfinished one: add --resume to its command." * (folder / CHECKPOINT).exists()
        raise RunError(f"{folder} holds no saved run: it has no {MANIFEST}.{unfinished}")
    try:
        manifest = json.loads(_current(folder, MANIFEST).read_bytes())
        newer = manifest["format"] > FORMAT
        digests = {} if newer else {name: manifest["sha256"][name] for name in SOURCES}
    except (ValueError, KeyError, TypeError):
        raise RunError(f"{folder / MANIFEST} is damaged.") from None
    if newer:
        raise RunError(
            f"{folder} is in format {manifest['format']}, newer than this version's {FORMAT}. Upgrade toplabel_torch."
        )
    paths = {name: _current(folder, name) for name in digests}
    for name, path in paths.items():
        if not path.is_file() or _digest(path) != digests[name]:
            raise RunError(f"{folder / name} is missing, damaged or changed since the run was saved.")
    return manifest, paths


def write_json(path: Path, value: Any, indent: int | None = None) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=indent), "utf-8")


def flush(path: Path) -> None:
    """So that a power cut cannot leave a renamed file empty."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _try_making(folder: Path) -> None:
    """In a scratch folder, since permissions do not tell of a read-only disk or a name that is too long."""
    try:
        target = folder.resolve()
        nearest = next(path for path in (target, *target.parents) if path.exists())
        if not nearest.is_dir():
            raise RunError(f"{nearest} is a file, and the output must be a folder.")
        with TemporaryDirectory(prefix=STAGING, dir=nearest) as scratch:
            (scratch / target.relative_to(nearest)).mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError, RuntimeError) as error:
        raise RunError(f"{folder} cannot be written to: {getattr(error, 'strerror', error)}.") from None


def _current(folder: Path, name: str) -> Path:
    return pending if (pending := folder / COMMITTED / name).exists() else folder / name


def _finish_move(folder: Path) -> None:
    if (committed := folder / COMMITTED).exists():
        for path in sorted(committed.iterdir()):
            path.replace(folder / path.name)
        committed.rmdir()


def _digest(path: Path) -> str:
    if path.suffix == ".json":
        # Those that are checked are written as one line with no end, which an editor or git may add.
        return hashlib.sha256(path.read_bytes().strip(b"\r\n")).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
