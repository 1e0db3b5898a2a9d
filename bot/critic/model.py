"""Run the prepared model on ONNX Runtime."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.critic.batch import Batch
from bot.critic.folder import GRAPH, VOCABULARY
from bot.critic.scores import TokenScores
from bot.critic.tokenizer import Tokenizer

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

MAX_TOKENS = 192  # Of one text. Any later tokens are left out of its scores.
_BATCH_ROWS = 160  # A batch closes at this size or the next, which bounds memory and the time between deadline checks.
_BATCH_TEXTS = 16
_MAX_THREADS = 4
_ONLY_FATAL_LOGS = 4

Ids = tuple[int, ...]


class LanguageModel:
    """distilgpt2, with its tokenizer."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer(folder / VOCABULARY)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(_count_cores(), _MAX_THREADS)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Leave idle cores to the bot.
        options.enable_mem_pattern = False  # No two batches have the same shape.
        options.log_severity_level = _ONLY_FATAL_LOGS
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])

    def score(self, texts: Sequence[str], deadline: float) -> list[TokenScores] | None:
        """Score every text, or return None once `time.monotonic()` has passed the deadline."""
        encoded = [
            (tuple(ids[:MAX_TOKENS]), offsets[:MAX_TOKENS]) for ids, offsets in map(self.tokenizer.encode, texts)
        ]
        distinct = sorted({ids for ids, _ in encoded})  # Sorting puts texts that begin alike in one batch.
        log_probs: list[NDArray[np.float32]] = []
        for batch in _fill_batches(distinct):
            if time.monotonic() > deadline:
                return None
            log_probs += batch.split(self._session.run(None, batch.build_inputs())[0])
        by_ids = dict(zip(distinct, log_probs, strict=True))
        return [TokenScores(np.array(offsets, dtype=np.int64), by_ids[ids]) for ids, offsets in encoded]


def _count_cores() -> int:
    """Count the cores that this process may use. More threads than that only wait for each other."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _fill_batches(texts: Iterable[Ids]) -> Iterator[Batch]:
    batch, count = Batch(), 0
    for ids in texts:
        batch.add(ids)
        count += 1
        if len(batch) >= _BATCH_ROWS or count == _BATCH_TEXTS:
            yield batch
            batch, count = Batch(), 0
    if count:
        yield batch
