"""Median loss per token of saved replies, model-scored. Lower is more fluent."""

import statistics
from argparse import Namespace
from collections.abc import Iterable, Sequence

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.replies import REAL, SYSTEMS, Reply, load_replies
from benchmarks.report import ABSENT, print_table

MODEL = "distilbert/distilgpt2"
BATCH = 16
MOST_TOKENS = 128


def score(texts: Iterable[str]) -> dict[str, float]:
    """Each text's mean loss per token. It is read after a start token, so that its first word counts."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    tokenizer.pad_token = tokenizer.eos_token
    model = AutoModelForCausalLM.from_pretrained(MODEL).eval()
    ordered = sorted(set(texts), key=len)  # Texts of like length need little padding.
    losses: list[float] = []
    for start in range(0, len(ordered), BATCH):
        batch = tokenizer(
            [tokenizer.bos_token + text for text in ordered[start : start + BATCH]],
            padding=True,
            truncation=True,
            max_length=MOST_TOKENS,
            return_tensors="pt",
        )
        with torch.inference_mode():
            chances = model(**batch).logits[:, :-1].log_softmax(dim=-1)
        loss = -chances.gather(-1, batch.input_ids[:, 1:, None]).squeeze(-1)
        counted = batch.attention_mask[:, 1:]
        losses += ((loss * counted).sum(dim=1) / counted.sum(dim=1)).tolist()
    return dict(zip(ordered, losses, strict=True))


def run(options: Namespace) -> None:
    replies = [r for r in load_replies(options.replies) if r.text and not r.row.startswith("Variety")]
    losses = score(reply.text for reply in replies)
    header = ["Row", *SYSTEMS, "ramblebot less markovify, where both replied", "ramblebot less real"]
    for corpus in dict.fromkeys(reply.corpus for reply in replies):
        rows = _rows([reply for reply in replies if reply.corpus == corpus], losses)
        print_table(f"Median loss per token under {MODEL} (replies scored): {corpus}", header, rows)


def _rows(replies: Sequence[Reply], losses: dict[str, float]) -> list[list[str]]:
    real = [losses[reply.text] for reply in replies if reply.system == REAL]
    rows = []
    for row in dict.fromkeys(reply.row for reply in replies if reply.system != REAL):
        by_system = {
            system: {r.number: losses[r.text] for r in replies if (r.row, r.system) == (row, system)}
            for system in SYSTEMS
        }
        ours, theirs = by_system["ramblebot"], by_system["markovify"]
        both = ours.keys() & theirs.keys()
        rows.append(
            [
                row,
                *(_median(list(scores.values())) for scores in by_system.values()),
                _gap([ours[number] for number in both], [theirs[number] for number in both]),
                _gap(list(ours.values()), real),
            ]
        )
    return [*rows, [f"Real messages: {_median(real)}", *[""] * (len(SYSTEMS) + 2)]]


def _median(scores: Sequence[float]) -> str:
    return f"{statistics.median(scores):.2f} ({len(scores)})" if scores else ABSENT


def _gap(ours: Sequence[float], theirs: Sequence[float]) -> str:
    return f"{statistics.median(ours) - statistics.median(theirs):+.2f}" if ours and theirs else ABSENT
