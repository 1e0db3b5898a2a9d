"""The operator's settings: config.toml, overridden by RAMBLEBOT_* in the environment."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import platformdirs
from msgspec import Meta, Struct, field

from bot.errors import SetupError

_ENVIRONMENT_PREFIX = "RAMBLEBOT_"
_DEFAULT_FILE = Path("config.toml")

_WebAddress = Annotated[str, Meta(pattern=r"^(https?://\S+)?$", description="an http:// or https:// address")]


class Config(Struct, frozen=True):
    """config.example.toml says what each setting does."""

    data_dir: Annotated[str, Meta(min_length=1)] = field(
        default_factory=lambda: platformdirs.user_data_dir("ramblebot", appauthor=False)
    )
    prefix: Annotated[str, Meta(pattern=r"^\S{1,10}$", description="1 to 10 characters without spaces")] = "!"
    cooldown_seconds: Annotated[float, Meta(ge=0, le=86_400)] = 3
    min_schedule_seconds: Annotated[float, Meta(ge=0, le=31_536_000)] = 600
    retention_days: Annotated[float, Meta(ge=0, le=36_500)] = 0
    removal_grace_days: Annotated[float, Meta(ge=0, le=36_500)] = 7
    critic: Annotated[Literal["auto", "off"], Meta(description='"auto" or "off"')] = "auto"
    critic_dir: Annotated[str, Meta(min_length=1)] = field(
        default_factory=lambda: str(platformdirs.user_data_path("ramblebot", appauthor=False) / "critic")
    )
    encryption_key: str = ""
    privacy_url: _WebAddress = ""
    wiki_url: _WebAddress = ""
    wiki_contact: Annotated[str, Meta(pattern=r"^[ -~]*$", description="an email or web address, in ASCII")] = ""
    shard_count: Annotated[int, Meta(ge=1, le=4096)] = 1
    shard_ids: tuple[Annotated[int, Meta(ge=0)], ...] = ()
    api_url: _WebAddress = ""
    gateway_url: Annotated[str, Meta(pattern=r"^(wss?://\S+)?$", description="a ws:// or wss:// address")] = ""

    @property
    def folder(self) -> Path:
        return Path(self.data_dir).expanduser()

    @property
    def contact(self) -> str:
        """How a wiki's keepers can reach the operator, if that is known."""
        return self.wiki_contact or self.privacy_url

    @property
    def critic_folder(self) -> Path | None:
        """Where the critic is installed, or None if it is switched off."""
        return None if self.critic == "off" else Path(self.critic_dir).expanduser()

    @property
    def shards(self) -> list[int]:
        return sorted(set(self.shard_ids or range(self.shard_count)))

    def shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % self.shard_count

    def owns(self, guild_id: int) -> bool:
        """Whether Discord sends this server to one of this process's shards."""
        return self.shard_of(guild_id) in self.shards


def load_config(path: Path | None = None, environment: Mapping[str, str] = os.environ) -> Config:
    """Read the settings from the file and the environment, and check them."""
    given = [(f"`{name}` in {path or _DEFAULT_FILE}", name, value) for name, value in _read(path).items()]
    given += [
        (variable, variable.removeprefix(_ENVIRONMENT_PREFIX), value)
        for variable, value in environment.items()
        if variable.startswith(_ENVIRONMENT_PREFIX)
    ]
    values = dict(_check(where, name.lower().replace("-", "_"), value) for where, name, value in given)
    config = Config(**values)
    if any(shard >= config.shard_count for shard in config.shard_ids):
        raise SetupError(f"Each of shard_ids must be below shard_count, which is {config.shard_count}.")
    return config


def discord_token(environment: Mapping[str, str] = os.environ) -> str:
    if token := environment.get("DISCORD_TOKEN", "").strip():
        return token
    raise SetupError("Set DISCORD_TOKEN to the token from the Bot page of Discord's developer portal.")


def _read(path: Path | None) -> dict[str, Any]:
    if path is None and not _DEFAULT_FILE.exists():
        return {}
    path = path or _DEFAULT_FILE
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SetupError(f"Cannot read the config file {path} ({error.strerror}): check its path.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8, which TOML requires: save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{path} is not valid TOML ({error}): mend it as in config.example.toml.") from None


def _check(where: str, name: str, value: object) -> tuple[str, Any]:
    types = {setting.name: setting.type for setting in msgspec.structs.fields(Config)}
    if name in ("token", "discord_token"):
        raise SetupError(f"{where} is not a setting: put the token in the variable DISCORD_TOKEN.")
    if name not in types:
        near = difflib.get_close_matches(name, types, n=1)
        hint = f"did you mean {near[0]}?" if near else "config.example.toml lists them."
        raise SetupError(f"{where} is not a setting: {hint}")
    if name == "shard_ids" and isinstance(value, str):
        value = value.strip("[]").replace(",", " ").split()
    try:
        return name, msgspec.convert(value, types[name], strict=False)
    except msgspec.ValidationError as error:
        wanted = msgspec.json.schema(types[name]).get("description")
        cause = f"it takes {wanted}" if wanted else error
        raise SetupError(f"{where} has a wrong value ({cause}): see config.example.toml.") from None
