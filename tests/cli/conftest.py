import pytest

from tests.support.loopback import Discord


@pytest.fixture
async def discord():
    async with Discord() as discord:
        yield discord
