"""Prepare the model in `critic_dir`. It appears there whole, or not at all."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from bot.critic import loading, published
from bot.critic.folder import MODEL_FOLDER
from bot.critic.requirements import MEGABYTE, CriticUnavailable, require_libraries, require_memory

LIBRARIES = (*loading.LIBRARIES, "huggingface_hub", "onnx", "safetensors")
MEMORY_MB = 700  # Converting the weights takes more than running them.
PREPARED_MB = 120

# The model is public, and the account that installs it is often not the one that runs the bot.
_FOLDER_MODE, _FILE_MODE = 0o755, 0o644


def install_model(critic_dir: Path, source: Path | None, report: Callable[[str], object]) -> None:
    """Install the model from a folder of the publisher's files, or else from the hub, unless a sound one is there."""
    require_libraries(LIBRARIES)
    with suppress(CriticUnavailable):
        loading.load_checked(critic_dir / MODEL_FOLDER)
        return
    require_memory(MEMORY_MB)
    try:
        with _make_staging_folder(critic_dir) as staging:
            _require_disk(staging, PREPARED_MB + (0 if source else published.DOWNLOAD_MB))
            if source is None:
                report(f"Downloading {published.REPOSITORY} ({published.DOWNLOAD_MB} MB) for the critic.")
                source = staging / "download"
                published.download_files(source)
            published.check_files(source)
            _prepare(source, staging / MODEL_FOLDER)
            with suppress(FileNotFoundError):
                (critic_dir / MODEL_FOLDER).rename(staging / "damaged")
            (staging / MODEL_FOLDER).rename(critic_dir / MODEL_FOLDER)
    except filelock.Timeout:
        raise CriticUnavailable(f"another install into {critic_dir} is running; wait for it") from None
    except OSError as error:
        raise CriticUnavailable(f"{error.filename or critic_dir} cannot be used ({error.strerror})") from error
    except MemoryError:
        raise CriticUnavailable(f"memory ran out; it needs {MEMORY_MB} MB") from None


@contextmanager
def _make_staging_folder(critic_dir: Path) -> Iterator[Path]:
    """Make an empty folder that is deleted when the block ends, or by the next install if this one is killed."""
    if not critic_dir.is_dir():
        critic_dir.mkdir(parents=True)
        critic_dir.chmod(_FOLDER_MODE)
    staging = critic_dir / f".{MODEL_FOLDER}.partial"
    with filelock.FileLock(critic_dir / f".{MODEL_FOLDER}.lock", blocking=False):
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _require_disk(folder: Path, megabytes: int) -> None:
    if (free := shutil.disk_usage(folder).free // MEGABYTE) < megabytes:
        raise CriticUnavailable(f"it needs {megabytes} MB of disk in {folder.parent}, and {free} MB are free")


def _prepare(source: Path, target: Path) -> None:
    """Convert the publisher's files into a new folder, and check that the result works."""
    from bot.critic.convert import convert_model

    target.mkdir()
    convert_model(source, target)
    target.chmod(_FOLDER_MODE)
    for path in target.iterdir():
        path.chmod(_FILE_MODE)
    loading.load_checked(target)
