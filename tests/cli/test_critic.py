"""`ramblebot critic install`, against a hub on loopback. Its files are tiny, so converting them is a plain copy."""

import hashlib
import shutil
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import filelock
import pytest

from bot.critic import install, loading, published
from bot.critic.folder import MODEL_FOLDER
from bot.critic.requirements import CriticUnavailable
from tests.cli.command import refused, run

for _library in install.LIBRARIES:
    pytest.importorskip(_library, reason="needs the extra `critic`")

FILES = {"tokenizer.json": b"{}", "model.safetensors": b"weights"}
MODEL = Path("critic", MODEL_FOLDER)


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self)
        body = self.server.files.get(self.path.rpartition(f"{published.REVISION}/")[2], b"")
        self.send_response(200 if body else 404)
        self.send_header("X-Repo-Commit", published.REVISION)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


def copy_model(source, target):
    shutil.copy(source / "model.safetensors", target)


def load_copy(folder):
    weights = folder / "model.safetensors"
    if not weights.exists() or weights.read_bytes() != FILES[weights.name]:
        raise CriticUnavailable("the model is damaged")


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    monkeypatch.setattr(published, "SHA256", {name: hashlib.sha256(body).hexdigest() for name, body in FILES.items()})
    monkeypatch.setattr("bot.critic.convert.convert_model", copy_model)
    monkeypatch.setattr(loading, "load_checked", load_copy)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(install, "MEMORY_MB", 1)
    monkeypatch.setenv("RAMBLEBOT_CRITIC_DIR", "critic")
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.files, server.requests = dict(FILES), []
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def source():
    Path("source").mkdir()
    for name, body in FILES.items():
        Path("source", name).write_bytes(body)
    return Path("source")


def list_files():
    return sorted(path for path in Path("critic").rglob("*") if path.is_file() and path.suffix != ".lock")


def refusal(*arguments, **settings):
    """The one line of an install that fails and leaves nothing."""
    (line,) = refused("critic", "install", *arguments, **settings).splitlines()
    assert line.startswith("The critic was not installed, and ramblebot works without it: ")
    assert list_files() == []
    return line


def test_it_downloads_once_and_keeps_only_the_prepared_model(hub):
    assert "Downloading distilbert/distilroberta-base" in run("critic", "install")
    assert list_files() == [MODEL / "model.safetensors"]
    hub.requests.clear()
    assert "is installed in critic" in run("critic", "install")
    assert not hub.requests


def test_the_users_hub_token_is_not_sent(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    run("critic", "install")
    assert {request.headers["Authorization"] for request in hub.requests} == {None}


def test_a_folder_needs_no_hub_and_is_left_alone(hub, source):
    run("critic", "install", "--from", source)
    assert list_files() == [MODEL / "model.safetensors"]
    assert {path.name: path.read_bytes() for path in source.iterdir()} == FILES
    assert not hub.requests


def test_another_account_can_read_the_model():
    run("critic", "install")
    assert [path.stat().st_mode & 0o777 for path in (MODEL.parent, MODEL, *list_files())] == [0o755, 0o755, 0o644]


def test_it_mends_a_damaged_model_and_clears_a_killed_install_and_nothing_else():
    for path in (MODEL / "model.safetensors", Path("critic", f".{MODEL_FOLDER}.partial/x"), Path("critic/mine.txt")):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("junk")
    run("critic", "install")
    assert list_files() == [MODEL / "model.safetensors", Path("critic/mine.txt")]
    assert (MODEL / "model.safetensors").read_bytes() == b"weights"


def test_a_changed_download_is_refused(hub):
    hub.files["model.safetensors"] = b"other weights"
    assert "model.safetensors has the wrong checksum" in refusal()


def test_a_hub_without_the_model(hub):
    del hub.files["model.safetensors"]
    assert "404" in refusal()


def test_a_changed_or_missing_file_in_the_folder_is_named(source):
    (source / "tokenizer.json").write_text("{ }")
    assert "tokenizer.json has the wrong checksum" in refusal("--from", source)
    assert "nowhere has no tokenizer.json" in refusal("--from", "nowhere")


@pytest.mark.parametrize(("listens", "cause"), [(False, "refused"), (True, "no answer in 0.5 s")])
def test_a_hub_out_of_reach_is_not_retried(monkeypatch, listens, cause):
    monkeypatch.setattr(published, "FIRST_ANSWER_SECONDS", 0.5 if listens else 60)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert cause in refusal()


def test_a_conversion_that_goes_wrong_installs_nothing(monkeypatch):
    monkeypatch.setattr("bot.critic.convert.convert_model", lambda source, target: (target / "half").touch())
    assert "damaged" in refusal()


@pytest.mark.parametrize(("need", "cause"), [("MEMORY_MB", "MB of memory"), ("PREPARED_MB", "MB of disk")])
@pytest.mark.skipif(sys.platform != "linux", reason="memory is checked on Linux alone")
def test_a_small_machine_is_told_before_any_download(hub, monkeypatch, need, cause):
    monkeypatch.setattr(install, need, 10**12)
    assert cause in refusal()
    assert not hub.requests


def test_a_missing_library_is_told_before_any_download(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert 'onnxruntime is missing; run `pip install -e ".[critic]"`' in refusal()
    assert not hub.requests


def test_off_downloads_nothing(hub):
    assert '"off"' in refusal(critic="off")
    assert not hub.requests


def test_a_critic_dir_that_is_a_file():
    Path("file").touch()
    assert "file cannot be used" in refusal(critic_dir="file")


def test_two_installs_do_not_mix():
    with filelock.FileLock(f"critic/.{MODEL_FOLDER}.lock"):
        assert "another install" in refusal()
