"""Write a sheet for blind grading: our replies, markovify's and real messages, shuffled, with the key kept apart."""

import random
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from benchmarks.quality.rules import MOST_WORDS
from benchmarks.support.bots import open_bots
from benchmarks.support.histories import History, draw_everyday_requests, read_histories
from benchmarks.support.subjects import Replier, Request
from benchmarks.support.words import is_long, split_words, strip_code_and_links

REAL, RANDOM = "real messages", "a random real message"
SPARE_REQUESTS = 5  # For each line that is wanted, since short replies and refusals are left out.
EVERYDAY_LINES = Path(__file__).with_name("everyday_lines.txt")  # Model-written.

ASK_IF_FUNNY = "Add an f if it would make a regular smile.\n"
SOUNDNESS = f"""Grade each numbered chat message by itself.

2 = sound: it parses as one utterance that a person could have typed. Typos, slang, jargon, missing punctuation and
absurd or false meaning are all fine.
1 = doubtful: awkward, or needs charity to parse.
0 = broken: the grammar derails part-way, two halves don't fit, or it stops short or starts mid-clause.
{ASK_IF_FUNNY}"""
ANSWERING = f"""Each numbered item is a chat message, then "=>" and the reply that it got. Grade each reply by itself.

2 = it reads as an answer to that message. Typos, slang and absurd or false meaning are all fine.
1 = doubtful: it needs charity to be read as an answer.
0 = it is unrelated, or broken.
{ASK_IF_FUNNY}"""
HOW_TO_ANSWER = 'Write one line for each item, with its number and its grade and nothing else, such as "17 2f".\n'


@dataclass(frozen=True)
class Item:
    """A line of the sheet, and where it came from."""

    history: str
    system: str
    request: str
    text: str


def run(options: Namespace) -> None:
    """Collect the items from every history, and write the sheet and its key."""
    random.seed(options.seed)  # markovify draws from the global generator.
    rng = random.Random(options.seed)
    collect = _collect_answers if options.talk else _collect_remixes
    items = [item for history in read_histories(options) for item in collect(history, options, rng)]
    write_sheet(items, ANSWERING if options.talk else SOUNDNESS, options.sheet, options.key, rng)
    print(f"Wrote {len(items)} items to {options.sheet}. Keep {options.key} from the grader.")


def write_sheet(items: Sequence[Item], rubric: str, sheet: Path, key: Path, rng: random.Random) -> None:
    """Shuffle the items, and write their texts to the sheet and all about them to the key, in the same order."""
    shuffled = rng.sample(items, len(items))
    lines = "".join(f"{number}. {' '.join(item.text.split())}\n" for number, item in enumerate(shuffled, 1))
    sheet.write_text(f"{rubric}\n{HOW_TO_ANSWER}\n{lines}", encoding="utf-8")
    key.write_bytes(msgspec.json.Encoder().encode_lines(shuffled))


def take_long_replies(reply: Replier, requests: Sequence[Request], count: int) -> Iterator[tuple[Request, str]]:
    """Yield the first replies that have over six words. Nothing else is filtered, so a repeat stays."""
    for request in requests:
        if count and (text := reply(request)) and is_long(text):
            count -= 1
            yield request, text


def _collect_remixes(history: History, options: Namespace, rng: random.Random) -> Iterator[Item]:
    from benchmarks.quality.fair_markovify import FairMarkovify

    requests = draw_everyday_requests(history, options.requests * SPARE_REQUESTS, rng)
    with open_bots(history, options) as bots:
        systems = {name: bot.reply for name, bot in bots.items()} | {"markovify": FairMarkovify(history.messages).reply}
        for system, reply in systems.items():
            for request, text in take_long_replies(reply, requests, options.requests):
                yield Item(history.name, system, request.line, text)
    real = [text for text in _list_plain_messages(history) if is_long(text)]
    yield from (Item(history.name, REAL, "", text) for text in rng.sample(real, min(options.requests, len(real))))


def _collect_answers(history: History, options: Namespace, rng: random.Random) -> Iterator[Item]:
    """Yield replies to everyday lines. A refusal is shown as it is, and a random message shows what chance gets."""
    lines, real = EVERYDAY_LINES.read_text(encoding="utf-8").splitlines(), _list_plain_messages(history)
    with open_bots(history, options) as bots:
        for line in rng.sample(lines, min(options.requests, len(lines))):
            replies = {name: bot.ask(f"!talk {line}").text for name, bot in bots.items()} | {RANDOM: rng.choice(real)}
            yield from (Item(history.name, system, line, f"{line} => {text}") for system, text in replies.items())


def _list_plain_messages(history: History) -> list[str]:
    """List the messages that could pass for a reply: one line, of no more than its length, without code or links."""
    texts = (message.content for message in history.messages if len(message.content.splitlines()) == 1)
    return [text for text in texts if strip_code_and_links(text) == text and len(split_words(text)) <= MOST_WORDS]
