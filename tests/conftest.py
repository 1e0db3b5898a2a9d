import os
from pathlib import Path

import pytest
from hypothesis import settings

from bot.archive.archive import Archives
from bot.config import Config
from bot.critic.folder import MODEL_FOLDER
from bot.critic.loading import load_checked
from bot.critic.requirements import CriticUnavailable
from bot.demo.tour import load_demo
from tests.support.at_terminal import Operator
from tests.support.small_guild import Guild

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Read now, since each test has the developer's folders hidden from it.
_CRITIC_DIR = Path(os.environ.get("TEST_CRITIC_DIR") or Config().critic_dir).absolute()


@pytest.fixture(autouse=True)
def _nothing_of_the_developers(tmp_path, monkeypatch):
    """No test sees a real token, config file, data folder or installed critic."""
    for name in [name for name in os.environ if name.startswith(("RAMBLEBOT_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def critic():
    """The real model. Without one the test is skipped, unless TEST_CRITIC_DIR says where one should be."""
    try:
        return load_checked(_CRITIC_DIR / MODEL_FOLDER)
    except CriticUnavailable as cause:
        (pytest.fail if os.environ.get("TEST_CRITIC_DIR") else pytest.skip)(f"needs the critic: {cause}")


@pytest.fixture(scope="session")
def critic_dir(critic):
    """The value of the setting `critic_dir` that gives the real model."""
    return _CRITIC_DIR


@pytest.fixture
async def archive(tmp_path):
    async with Archives(Config(data_dir=str(tmp_path / "data"))) as archives:
        yield archives[1]


@pytest.fixture
def operator(archive):
    """Types commands in the terminal, on an empty archive."""
    return Operator(archive)


@pytest.fixture
async def demo(operator):
    """The same, on the demo server."""
    await load_demo(operator.archive)
    return operator


@pytest.fixture
def guild(operator):
    return Guild(operator.terminal.guild)
