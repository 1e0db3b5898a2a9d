"""Run the prepared model on ONNX Runtime."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.critic.folder import GRAPH, VOCABULARY
from bot.critic.heads import Features, Heads, pool_states
from bot.critic.tokenizer import Encoded, Tokenizer
from bot.critic.verdict import JoinedText, Verdict

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

# A batch closes at this size or the next, which bounds memory and the time between deadline checks.
_BATCH_TOKENS = 384
_MAX_THREADS = 4
_ONLY_FATAL_LOGS = 4


class LanguageModel:
    """DistilRoBERTa, with its tokenizer and heads."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer(folder / VOCABULARY)
        self._heads = Heads()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(_count_cores(), _MAX_THREADS)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Leave idle cores to the bot.
        options.enable_mem_pattern = False  # No two batches have the same shape.
        options.log_severity_level = _ONLY_FATAL_LOGS
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])

    def score(self, texts: Sequence[JoinedText], deadline: float) -> list[Verdict] | None:
        """Judge every text, or return None once `time.monotonic()` has passed the deadline."""
        verdicts: list[Verdict] = []
        for features in self.extract_features(texts):
            verdicts.append(self._heads.give_verdict(features))
            if len(verdicts) < len(texts) and time.monotonic() > deadline:
                return None
        return verdicts

    def extract_features(self, texts: Iterable[JoinedText]) -> Iterator[Features]:
        """Yield what the heads weigh, for each text."""
        for batch in _fill_batches(map(self.tokenizer.encode, texts)):
            lengths = np.array([len(one.ids) for one in batch])
            states = self._session.run(None, _build_inputs(batch, lengths))[0]
            for one, own in zip(batch, np.split(states, lengths.cumsum()[:-1]), strict=True):
                yield pool_states(own, one.joins)


def _count_cores() -> int:
    """Count the cores that this process may use. More threads than that only wait for each other."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _fill_batches(texts: Iterable[Encoded]) -> Iterator[list[Encoded]]:
    batch: list[Encoded] = []
    for text in texts:
        batch.append(text)
        if sum(len(one.ids) for one in batch) >= _BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch


def _build_inputs(batch: list[Encoded], lengths: NDArray[np.int64]) -> dict[str, NDArray[np.generic]]:
    """Lay all tokens out in a row. Only attention needs them as a padded grid, with a line for each text."""
    is_token = np.arange(lengths.max()) < lengths[:, None]
    return {
        "tokens": np.array([token for one in batch for token in one.ids], dtype=np.int64),
        "positions": is_token.nonzero()[1],
        "grid": is_token.cumsum(dtype=np.int64).reshape(is_token.shape) - 1,
        "cells": np.flatnonzero(is_token),
        "mask": np.where(is_token, 0, -np.inf).astype(np.float32)[:, None, None],
    }
