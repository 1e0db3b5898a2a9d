"""Invents names with a chain over the letters of real ones."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np

from bot.chain.index import Chain, pad_codes
from bot.text.kinds import KIND_BITS, MARGIN, Kind

SHORTEST, LONGEST = 4, 14
_TRIES = 400
_VOWELS = "aeiouyаеиоуыэюяαεηιουω"
_STUTTER = re.compile(r"(..+)\1")
_SPREAD = 0x9E3779B1  # odd, so that multiplying by it gives each letter its own high bits


def invent_names(words: Iterable[str], rng: np.random.Generator) -> Iterator[str]:
    """Yield new, distinct, pronounceable names. Those closest to the list's style come first."""
    known = sorted({word.lower() for word in words if word.isalpha()})
    if not known:
        return
    letters = "\n\n\n" + "\n\n\n".join(known) + "\n"
    points = np.frombuffer(letters.encode("utf-32-le"), dtype="<u4")
    chain = Chain(pad_codes((points * np.uint32(_SPREAD << KIND_BITS & 0xFFFFFFFF) | int(Kind.WORD)).tobytes()))
    vowels = "".join(c for c in set(letters) if unicodedata.normalize("NFD", c)[0] in _VOWELS)
    runs = re.compile(f"[{vowels}a]+|[^{vowels}a ]+")
    # A name also starts and stops with a run that starts or stops a real one.
    allowed = {run for word in known for run in _mark_runs(runs, word)}
    seen = set(known)
    for order in (3, 2, 2, 1) if len(known) > 1000 else (2, 2, 2, 1, 1):
        for name in _walk(chain, letters, order, rng):
            sayable = allowed.issuperset(_mark_runs(runs, name)) and (not vowels or set(name) & set(vowels))
            sayable = sayable and not _STUTTER.search(name)
            if SHORTEST <= len(name) <= LONGEST and sayable and name not in seen and name not in letters:
                seen.add(name)
                yield name


def _mark_runs(runs: re.Pattern[str], word: str) -> list[str]:
    found = runs.findall(word)
    return [*found, " " + found[0], found[-1] + " "] if found else []


def _walk(chain: Chain, letters: str, order: int, rng: np.random.Generator) -> Iterator[str]:
    positions = np.full(_TRIES, MARGIN + 3)
    steps = []
    for _ in range(LONGEST + 1):
        drawn = chain.draw(positions, order, rng)
        positions = np.minimum(np.where(drawn > 0, drawn, positions), MARGIN + len(letters) - 1)
        steps.append(positions - MARGIN)
        positions = positions + 1
    for row in np.transpose(steps).tolist():
        yield "".join([letters[index] for index in row]).partition("\n")[0]
