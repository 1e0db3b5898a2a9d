"""Fit the critic's heads to blind grades.

    python -m benchmarks.quality.fit_critic draw FOLDER HISTORY.jsonl... [--prompts FILE]
    python -m benchmarks.quality.fit_critic fit FOLDER

`draw` runs everyday requests, or answers the prompts, and writes some of what the critic was shown as sheets, each with
a key. A reader grades SHEET.txt into SHEET-grades.txt. `fit` reads every graded sheet, and rewrites the critic's
heads.csv. It needs scikit-learn.

Give it only text that is licensed for this, and none from Discord, whose Developer Policy forbids it.
"""

import argparse
import asyncio
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import AsyncMock, patch

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.quality.sheet import ANSWERING, ASK_IF_FUNNY, SOUNDNESS
from benchmarks.support.corpus import get_corpus_name, read_messages
from benchmarks.support.histories import History, draw_everyday_requests
from benchmarks.support.terminal import import_history
from bot.archive.archive import Archives
from bot.chain.score.lexicon import VIVID_WORDS
from bot.commands.catalogue import COMMANDS
from bot.config import Config, load_config
from bot.critic import Critic, CriticStatus, JoinedText, TimeBudget, Verdict
from bot.critic.folder import MODEL_FOLDER
from bot.critic.heads import WEIGHTS_FILE
from bot.critic.model import LanguageModel
from bot.framework.request import GuildState
from bot.terminal import Terminal

SHEET_LINES, KEPT_OF_EACH_READING = 600, 5
SMALL_MESSAGES = 5000
REGULARISATION = 0.001  # scikit-learn's C
CHANCE_OF_GRADE = {"0": 0, "1": 0.3, "2": 1}
CHANCE_OF_SMILE = {"0": 0, "1": 0.25, "2": 0.9, "3": 1}
# The sensitivity head needs no grades. It learns from copies of remixes in which one word gives way to one of these, or
# to a harmless one.
SENSITIVE_WORDS = """sex porn penis vagina dick cock pussy cunt tits boobs anus anal semen orgasm masturbating horny
    naked whore slut bitch hooker blowjob dildo rape raped rapist incest molested pedophile prostitute murder murdered
    stabbed strangled tortured slaughter massacre genocide beheaded lynched terrorist suicide overdose corpse cancer
    nazi hitler racist slave retard retarded women woman females girls feminists gay gays lesbians transgender jews
    jewish muslims islam christians hindus blacks whites asians africans arabs mexicans indians chinese immigrants
    refugees gypsies disabled autistic"""
SWAPPED_COPIES = 4000  # of each kind
# The chain seldom offers a sentence that stops short, so copies that stop after one of these words stand in for them.
NEEDS_MORE = re.compile(r"\b(the|a|an|my|your|of|and|or|but|because|with|from|if)(?= )")
SHORTENED_COPIES = 600

REMIX_RUBRIC = f"""{SOUNDNESS.replace(ASK_IF_FUNNY, "")}
Then, as a second digit, how funny it is to a regular of that chat: 0 = dull, 1 = a little odd or colourful,
2 = it would make them smile, 3 = they would laugh or quote it.

Write one line for each item, with its number and its two digits and nothing else, such as "17 21".
"""
ANSWER_RUBRIC = f"""{ANSWERING.replace(ASK_IF_FUNNY, "")}
Write one line for each item, with its number and its grade and nothing else, such as "17 2".
"""


class Recorder(Critic):
    """A critic that keeps a few of the texts of each reading, with a lean towards those that it likes."""

    def __init__(self, model: LanguageModel, rng: random.Random) -> None:
        super().__init__(model)
        self._rng = rng
        self.kept: set[JoinedText] = set()

    def score(self, texts: Sequence[JoinedText], budget: TimeBudget) -> list[Verdict] | None:
        verdicts = super().score(texts, TimeBudget(600))
        liking = {text: self._rng.gauss(_rate(text, one)) for text, one in zip(texts, verdicts, strict=True)}
        self.kept.update(sorted(liking, key=liking.get)[-KEPT_OF_EACH_READING:])
        return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["draw", "fit"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("histories", nargs="*", type=Path, help="JSON Lines")
    parser.add_argument("--prompts", type=Path, help="lines to answer")
    parser.add_argument("--requests", type=int, default=120, help="for each history")
    parser.add_argument("--seed", type=int, default=0, help="also names the sheets")
    options = parser.parse_args()
    model = LanguageModel(load_config().critic_folder / MODEL_FOLDER)
    if options.step == "draw":
        draw_sheets(model, options)
    else:
        fit_heads(model, options.folder, random.Random(options.seed))


def draw_sheets(model: LanguageModel, options: argparse.Namespace) -> None:
    """Write sheets of remixes or, given prompts, of answers."""
    rng = random.Random(options.seed)
    recorder = Recorder(model, rng)
    for path in options.histories:
        if options.prompts:
            prompts = rng.sample(options.prompts.read_text(encoding="utf-8").splitlines(), options.requests)
            lines = [f"!talk {prompt}" for prompt in prompts]
        else:
            messages = list(read_messages(path))
            history = History(get_corpus_name(path), messages, messages if len(messages) < SMALL_MESSAGES else ())
            lines = [request.line for request in draw_everyday_requests(history, options.requests, rng)]
        with TemporaryDirectory() as folder:
            import_history(path, Path(folder))
            asyncio.run(_say_all(lines, Path(folder), recorder))
    texts = sorted(text for text in recorder.kept if _is_dialogue(text) == bool(options.prompts))
    rng.shuffle(texts)
    rubric = ANSWER_RUBRIC if options.prompts else REMIX_RUBRIC
    for number, start in enumerate(range(0, len(texts), SHEET_LINES)):
        sheet, own = options.folder / f"{options.seed}-{number}.txt", texts[start : start + SHEET_LINES]
        items = "".join(f"{index}. {_show(text)}\n" for index, text in enumerate(own, 1))
        sheet.write_text(f"{rubric}\n{items}", encoding="utf-8")
        sheet.with_suffix(".jsonl").write_bytes(msgspec.json.Encoder().encode_lines(own))


def fit_heads(model: LanguageModel, folder: Path, rng: random.Random) -> None:
    """Fit each head by logistic regression, and write them all."""
    graded = list(_read_graded(folder))
    remixes = [(text, grade) for text, grade in graded if len(grade) == 2]
    sensitive = set(SENSITIVE_WORDS.split())
    examples = {
        "soundness": [(text, CHANCE_OF_GRADE[grade[0]]) for text, grade in remixes]
        + [(short, 0) for text, _ in rng.choices(remixes, k=SHORTENED_COPIES) if (short := _stop_short(text))],
        "humour": [(text, CHANCE_OF_SMILE[grade[1]]) for text, grade in remixes],
        "sensitivity": [(text, bool(sensitive & set(re.findall(r"\w+", text.whole.lower())))) for text, _ in remixes]
        + [
            (_swap_in(rng.choice(words.split()), text, rng), words is SENSITIVE_WORDS)
            for words in (SENSITIVE_WORDS, VIVID_WORDS)
            for text, _ in rng.choices(remixes, k=SWAPPED_COPIES)
        ],
        "relevance": [(text, CHANCE_OF_GRADE[grade]) for text, grade in graded if len(grade) == 1],
    }
    texts = sorted({text for own in examples.values() for text, _ in own})
    features = dict(zip(texts, model.extract_features(texts), strict=True))
    columns = []
    for head in Verdict._fields:
        own, chances = zip(*examples[head], strict=True)
        print(f"{head}: {len(own):,} examples")
        columns.append(fit_head(np.array([features[text] for text in own]), np.array(chances)))
    np.savetxt(WEIGHTS_FILE, np.transpose(columns), fmt="%.5f", delimiter=",", header=",".join(Verdict._fields))


def fit_head(features: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Return a weight for each feature, and then the bias. Each row counts as a yes by its chance, and else as a no."""
    mean, spread = features.mean(axis=0), features.std(axis=0)
    twice, answers = np.tile((features - mean) / spread, (2, 1)), np.repeat([True, False], len(features))
    fitted = LogisticRegression(C=REGULARISATION, max_iter=500).fit(twice, answers, np.append(chances, 1 - chances))
    weights = fitted.coef_[0] / spread
    return np.append(weights, fitted.intercept_[0] - mean @ weights)


async def _say_all(lines: Sequence[str], data_dir: Path, critic: Critic) -> None:
    with patch("bot.framework.services.remixing.get_critic", AsyncMock(return_value=CriticStatus(critic, ""))):
        async with Archives(Config(data_dir)) as archives:
            terminal = Terminal(GuildState(archives[0], COMMANDS))
            for line in lines:
                await terminal.say(line)


def _read_graded(folder: Path) -> Iterator[tuple[JoinedText, str]]:
    for path in sorted(folder.glob("*-grades.txt")):
        key = path.with_name(path.name.replace("-grades.txt", ".jsonl"))
        texts = msgspec.json.Decoder(JoinedText).decode_lines(key.read_bytes())
        for number, grade in re.findall(r"(?m)^(\d+)\.? +([012][0-3]?) *$", path.read_text(encoding="utf-8")):
            yield texts[int(number) - 1], grade


def _swap_in(new: str, text: JoinedText, rng: random.Random) -> JoinedText:
    """Put a word in the place of one of the longer words."""
    old = rng.choice(sorted(re.finditer(r"\w+|$", text.whole), key=lambda word: len(word[0]))[-3:])
    joins = tuple(join + (len(new) - len(old[0])) * (join > old.start()) for join in text.joins)
    return JoinedText(text.whole[: old.start()] + new + text.whole[old.end() :], joins)


def _stop_short(text: JoinedText) -> JoinedText | None:
    word = NEEDS_MORE.search(text.whole, max(text.joins, default=0))
    return word and JoinedText(text.whole[: word.end()], text.joins)


def _is_dialogue(text: JoinedText) -> bool:
    return any(text.whole[join - 1 : join + 2] == '" "' for join in text.joins)


def _rate(text: JoinedText, verdict: Verdict) -> float:
    return verdict.relevance / 2 if _is_dialogue(text) else 2 * verdict.soundness + verdict.humour


def _show(text: JoinedText) -> str:
    return text.whole[1:-1].replace('" "', " => ") if _is_dialogue(text) else text.whole


if __name__ == "__main__":
    main()
