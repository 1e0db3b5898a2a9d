"""Where the archives are in a data folder."""

from pathlib import Path

_SUFFIX = ".db"


def get_archive_path(folder: Path, guild_id: int) -> Path:
    return folder / f"{guild_id}{_SUFFIX}"


def list_stored_guilds(folder: Path) -> list[int]:
    stems = (path.stem for path in folder.glob(f"*{_SUFFIX}"))
    return sorted(int(stem) for stem in stems if stem.isascii() and stem.isdigit())


def list_stored_paths(folder: Path) -> list[Path]:
    return [get_archive_path(folder, guild_id) for guild_id in list_stored_guilds(folder)]
