import os

import pytest
from hypothesis import settings

from bot.archive.archive import Archives
from bot.config import Config
from bot.demo.tour import load_demo
from tests.at_terminal import Operator

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _nothing_of_the_developers(tmp_path, monkeypatch):
    """No test sees a real token, config file or data folder."""
    for name in [name for name in os.environ if name.startswith(("RAMBLEBOT_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)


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
