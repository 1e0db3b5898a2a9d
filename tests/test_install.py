"""The wheel holds all that the command needs away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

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
