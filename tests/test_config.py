import re
import tomllib
from pathlib import Path

import pytest
from msgspec.structs import asdict

from bot.config import Config, load_config
from bot.errors import SetupError
from tests.cli.command import refused, run

EXAMPLE = Path(__file__).parents[1] / "config.example.toml"


def load(text, encoding="utf-8", **environment):
    Path("config.toml").write_bytes(text.encode(encoding))
    return load_config(environment=environment)


def test_the_example_shows_every_setting_with_its_default():
    lines = re.findall(r"(?m)^# \S.*\n# (\w+ = .*)$", EXAMPLE.read_text())
    assert tomllib.loads("\n".join(lines)).keys() == asdict(Config()).keys()
    shown = load("\n".join(lines))
    assert shown == Config(data_dir=shown.data_dir, critic_dir=shown.critic_dir)
    assert load_config(EXAMPLE, {}) == Config()


def test_the_environment_overrides_the_file():
    config = load('prefix = "?"\nshard_count = 4', RAMBLEBOT_PREFIX="$", RAMBLEBOT_SHARD_IDS="[3, 1]")
    assert (config.prefix, config.shard_count, config.shards) == ("$", 4, [1, 3])


def test_a_file_from_notepad_works_and_utf_16_is_explained():
    assert load('prefix = "§"\r\n', "utf-8-sig").prefix == "§"
    with pytest.raises(SetupError, match="save it again as UTF-8"):
        load('prefix = "§"\r\n', "utf-16")


@pytest.mark.parametrize(
    ("text", "environment", "complaint"),
    [
        ("cooldown_second = 1", {}, "`cooldown_second` in config.toml .* did you mean cooldown_seconds"),
        ("", {"RAMBLEBOT_DATADIR": "x"}, "RAMBLEBOT_DATADIR .* did you mean data_dir"),
        ("[bot]\nprefix = '!'", {}, "config.example.toml lists them"),
        ("token = 'hunter2'", {}, "DISCORD_TOKEN"),
        ("encryption_key = ['hunter2']", {}, "wrong value"),
        ("prefix = !", {}, "not valid TOML .*line 1"),
        ("prefix = 'a b'", {}, "1 to 10 characters"),
        ("wiki_url = 'example.org'", {}, "https://"),
        ("critic = true", {}, '"auto" or "off"'),
        ("retention_days = -1", {}, "retention_days.*>= 0"),
        ("cooldown_seconds = nan", {}, "cooldown_seconds"),
        ("shard_ids = [1]", {}, "below shard_count"),
    ],
)
def test_a_mistake_is_named_with_its_remedy_and_no_secret(text, environment, complaint):
    with pytest.raises(SetupError, match=complaint) as raised:
        load(text, **environment)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("words", ["--config my.toml chat ?help", "chat ?help --config my.toml"])
def test_config_may_stand_before_or_after_the_subcommand(words):
    assert "Cannot read the config file my.toml" in refused(*words.split(), code=78)
    Path("my.toml").write_text('prefix = "?"')
    assert "?mimic" in run(*words.split())
