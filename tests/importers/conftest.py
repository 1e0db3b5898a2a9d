import json

import pytest

from bot.importers import Reading, ReadOptions


@pytest.fixture
def save(tmp_path):
    """Writes text, bytes or a JSON value under a name."""

    def write(content, name="export"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """Saves one file and returns its messages."""
    return lambda content, name="export", **options: list(Reading([save(content, name)], ReadOptions(**options)))
