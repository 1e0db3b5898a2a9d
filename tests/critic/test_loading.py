import asyncio
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from bot.config import Config
from bot.critic import get_critic, loading
from bot.critic.folder import GRAPH, MODEL_FOLDER, VOCABULARY, WEIGHTS
from tests.cli.command import attempt


@pytest.fixture
def linked_model(critic_dir, tmp_path):
    """A folder of links to the real model's files, any of which a test can replace."""
    folder = tmp_path / MODEL_FOLDER
    folder.mkdir()
    for name in (GRAPH, VOCABULARY, WEIGHTS):
        (folder / name).symlink_to(critic_dir / MODEL_FOLDER / name)
    return folder


async def test_tests_do_not_see_the_developers_model():
    status = await get_critic(Config().critic_folder)
    assert status.critic is None
    assert "run `ramblebot critic install`" in status.description
    assert not Config().critic_folder.exists()


async def test_off_wins_over_an_installed_model(critic_dir):
    status = await get_critic(Config(critic="off", critic_dir=str(critic_dir)).critic_folder)
    assert (status.critic, status.description) == (None, "off in the settings")


async def test_it_loads_once_and_off_the_event_loop(tmp_path, monkeypatch):
    threads = []
    monkeypatch.setattr(loading, "load_checked", lambda folder: threads.append(threading.current_thread()) or "model")
    statuses = [*await asyncio.gather(*(get_critic(tmp_path) for _ in range(5))), await get_critic(tmp_path)]
    assert {status.critic for status in statuses} == {"model"}
    assert len(threads) == 1
    assert threads != [threading.current_thread()]


def test_doctor_says_which_is_in_force(critic_dir):
    assert "ok     Critic: on, with distilroberta\n" in attempt("doctor", critic_dir=critic_dir).out
    assert "ok     Critic: off in the settings\n" in attempt("doctor", critic_dir=critic_dir, critic="off").out
    assert "ok     Critic: off, as no model is installed" in attempt("doctor").out


@pytest.mark.parametrize("name", [GRAPH, VOCABULARY, WEIGHTS])
async def test_a_file_cut_short_leaves_it_off(linked_model, name):
    with (linked_model / name).open("rb") as file:
        beginning = file.read(5000)
    (linked_model / name).unlink()
    (linked_model / name).write_bytes(beginning)
    status = await get_critic(linked_model.parent)
    assert status.critic is None
    assert "does not load" in status.description
    assert str(linked_model.parent) not in status.description


async def test_weights_of_zeros_leave_it_off(linked_model):
    size = (linked_model / WEIGHTS).stat().st_size
    (linked_model / WEIGHTS).unlink()
    with (linked_model / WEIGHTS).open("wb") as file:
        file.truncate(size)
    assert "is damaged" in (await get_critic(linked_model.parent)).description


async def test_a_missing_library_leaves_it_off(tmp_path, monkeypatch):
    (tmp_path / MODEL_FOLDER).mkdir()
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "off, as onnxruntime is missing" in (await get_critic(tmp_path)).description


@pytest.mark.skipif(sys.platform != "linux", reason="memory is checked on Linux alone")
async def test_too_little_memory_leaves_it_off(linked_model, monkeypatch):
    monkeypatch.setattr(loading, "MEMORY_MB", 10**9)
    assert "MB of memory" in (await get_critic(linked_model.parent)).description


@pytest.mark.parametrize("arguments", [["--help"], ["chat", "!ramble"]])
def test_its_libraries_are_not_imported_without_it(arguments, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "bot", *arguments], capture_output=True, text=True)
    assert "bot.cli" in done.stderr
    assert not [name for name in ("onnx", "tiktoken", "huggingface_hub") if name in done.stderr]
