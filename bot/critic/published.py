"""Fetch the model's files as their publisher released them, and check them."""

import hashlib
import os
import queue
import threading
from pathlib import Path

from bot.critic.requirements import CriticUnavailable

REPOSITORY = "distilbert/distilroberta-base"
REVISION = "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b"
SHA256 = {
    "tokenizer.json": "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
    "model.safetensors": "2b11ca9cf3d2cbb44cc1a93ad96aedc2894231ae6e33e2d2268c3d7b1ff97663",
}
DOWNLOAD_MB = 332
FIRST_ANSWER_SECONDS = 8.0


def download_files(target: Path) -> None:
    """Download the files from the Hugging Face Hub, or the mirror in HF_ENDPOINT, with a progress bar."""
    # The library reads these as it is imported.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download, hf_hub_url

    endpoint = os.environ.get("HF_ENDPOINT")
    try:
        _require_answer(hf_hub_url(REPOSITORY, next(iter(SHA256)), revision=REVISION, endpoint=endpoint))
        for name in SHA256:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=target, token=False, endpoint=endpoint)
    except Exception as error:  # The library passes on the errors of whichever HTTP client its version uses.
        cause = str(error.__cause__ or error).partition("\n")[0] or type(error).__name__
        raise CriticUnavailable(
            f"the download from Hugging Face failed ({cause}); run `ramblebot critic install` to try again"
        ) from error


def _require_answer(url: str) -> None:
    """Fail within seconds if the hub is out of reach. A download would retry for minutes."""
    from huggingface_hub import get_hf_file_metadata

    outcome: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()

    def ask() -> None:
        try:
            get_hf_file_metadata(url, token=False)
            outcome.put(None)
        except Exception as error:
            outcome.put(error)

    # The client's own timeout leaves out the name lookup, and starts again for each of the host's addresses.
    threading.Thread(target=ask, daemon=True).start()
    try:
        error = outcome.get(timeout=FIRST_ANSWER_SECONDS)
    except queue.Empty:
        error = TimeoutError(f"no answer in {FIRST_ANSWER_SECONDS:g} s")
    if error:
        raise error


def check_files(folder: Path) -> None:
    """Refuse unless the folder holds exactly the files that were published."""
    for name, expected in SHA256.items():
        if not (folder / name).is_file():
            raise CriticUnavailable(f"{folder} has no {name}; it needs {' and '.join(SHA256)} from {REPOSITORY}")
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise CriticUnavailable(
                    f"{name} has the wrong checksum, so it is incomplete or not from {REPOSITORY}; download it again"
                )
