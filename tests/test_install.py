"""The wheel holds all that the command needs away from the checkout, and `make install` can do without the critic."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.command import jsonl, row

ROOT = Path(__file__).parents[1]


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=os.environ | environment, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_wheel_runs_the_demo_and_an_import(tmp_path):
    for folder in ("bot", "migrations"):
        shutil.copytree(ROOT / folder, Path("source", folder), ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, "source")
    sources = {path.relative_to("source") for path in Path("source/bot").rglob("*")}
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", "source")
    python(
        "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", "site", *Path("dist").iterdir()
    )
    assert sources == {path.relative_to("site") for path in Path("site/bot").rglob("*")}

    def ramblebot(*arguments):
        # -S keeps the editable install of the checkout from filling any gap.
        paths = [str(tmp_path / "site"), *(path for path in sys.path if Path(path).name == "site-packages")]
        return python(
            "-S", "site/bin/ramblebot", *arguments, PYTHONPATH=os.pathsep.join(paths), RAMBLEBOT_DATA_DIR="data"
        )

    assert "scheduled ramble" in ramblebot("demo")
    assert json.loads(ramblebot("import", jsonl("a.jsonl", row(1, "hello")), "--json"))["added"] == 1


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_install_says_in_a_line_why_it_goes_on_without_the_critic(tmp_path):
    def make(*arguments, **environment):
        ours = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "MAKE"))}
        ours |= {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull, "RAMBLEBOT_CRITIC": "auto", **environment}
        command = ["make", f"PYTHON={sys.executable}", *arguments]
        return subprocess.run(command, env=ours, capture_output=True, text=True, check=True)

    def install(**environment):
        done = make("--assume-old=.venv/.installed", "install", **environment)
        assert done.stdout.endswith("Installed: .venv/bin/ramblebot\n")
        return done.stderr.splitlines()

    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, name)
    make(".venv/bin/python")
    assert install(RAMBLEBOT_CRITIC="off") == []
    [without_packages] = install()
    assert "works without it: pip failed" in without_packages
    assert "ERROR" in Path(".venv/critic.log").read_text()

    Path(".venv/.installed-critic").touch()
    Path(".venv/bin/ramblebot").symlink_to(Path(sys.executable).with_name("ramblebot"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        [without_model] = install(HF_ENDPOINT=endpoint, RAMBLEBOT_CRITIC_DIR=str(tmp_path / "critic"))
    assert "works without it" in without_model
