"""Every command and option, as lines to time on a grown history, whatever carries them to the bot."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, fields

from benchmarks.scale.grow import COINED_PREFIX
from benchmarks.support.corpus import Message
from benchmarks.support.errors import BenchmarkError
from benchmarks.support.subjects import CountRange, MessageCounts
from benchmarks.support.words import split_words, strip_code_and_links


@dataclass(frozen=True)
class Subjects:
    """The topics, users and channels that the lines name. The defaults follow from how histories are grown."""

    commonest: str
    topic: str
    rare: str  # One that the busiest user has mentioned.
    busiest: str = "user1"
    second: str = "user2"
    quiet: str = "user200"
    asker: str = "user50"
    big_channel: str = "channel1"
    small_channel: str = "channel100"
    date: str = "2015-01-02"

    def fill(self, template: str) -> str:
        """Put these subjects into a line's placeholders."""
        return template.format_map({field.name: getattr(self, field.name) for field in fields(self)})


def choose_subjects(opening: Sequence[Message], rng: random.Random) -> Subjects:
    """Pick topics from the opening of a grown history, which every larger one shares."""
    counts = MessageCounts(opening)
    by_word = counts.by_kind["topic"]
    said = {
        word for m in opening if m.author == Subjects.busiest for word in split_words(strip_code_and_links(m.content))
    }
    # A coined word stays rare as the history grows; a real one recurs in proportion.
    rare = sorted(word for word in said if word.startswith(COINED_PREFIX) and by_word.get(word, 0) in (1, 2))
    topics = counts.draw_distinct(CountRange("topic", 20, 200), 1, rng)
    if not (rare and topics):
        raise BenchmarkError("the history is too small to have both rare and common topics; grow more")
    return Subjects(max(sorted(by_word), key=by_word.__getitem__), topics[0].subject, rng.choice(rare))


COMMONEST_WORD = "!tellme about {commonest}"
BUSIEST_USER = "!mimic {busiest}"
RARE_FOR_BUSIEST = "!mimic {busiest} about {rare}"
SMALL_CHANNEL = "!tellme about {commonest} in:#{small_channel}"
HARDEST = (COMMONEST_WORD, BUSIEST_USER, RARE_FOR_BUSIEST, SMALL_CHANNEL, "!ramble", "!status")

# These change nothing, so they may be repeated.
READS = (
    *HARDEST,
    "!tellme about {topic}",
    "!sources",
    "!tellme about {rare}",
    "!tellme about [{big_channel}]",
    "!mimic me",
    "!mimic {quiet}",
    "!mimic {busiest} {second}",
    "!mimic {busiest} about {commonest}",
    "!process my writeups",
    "!process {busiest}",
    "!process {busiest} paragraphs:10",
    "!ramble in:#{small_channel}",
    "!ramble in:#{big_channel}",
    "!mimic {busiest} in:#{small_channel}",
    "!tellme about {commonest} from:{quiet}",
    "!tellme about {commonest} after:{date}",
    "!tellme about {commonest} before:{date}",
    "!tellme about {commonest} from:{busiest} in:#{big_channel} after:{date} words:20",
    *(f"!ramble order:{order}" for order in (1, 3, 4)),
    '!ramble start:"{commonest}"',
    '!ramble start:"{topic}" strict:no',
    "!ramble words:10",
    "!ramble paragraphs:3",
    *(f"!ramble unit:{unit}" for unit in ("word", "subword", "letter")),
    "!tellme about {topic} unit:subword",
    "!mimic {busiest} unit:subword",
    "!ramble tts:yes",
    "!ramble seed:1",
    "!mimic random",
    "!tellme about something",
    "!convo",
    "!convo {busiest} {second}",
    "!convo {busiest} {second} about {topic}",
    *(f"!quiz {kind}" for kind in ("who", "quote", "real", "scores")),
    "!poem",
    "!poem about {topic} form:free",
    "!poem about {commonest} form:haiku",
    "!names",
    "!names from [{big_channel}] count:10",
    "!odds {commonest}",
    "!odds {commonest} steps:3",
    "!words {busiest}",
    "!words {quiet}",
    "!words #{big_channel}",
    "!trend {commonest}",
    "!trend {topic}",
    "!trend {rare}",
    "!whonext",
    "!whonext steps:5",
    "!mydata",
    "!privacy",
    "!help",
    "!help mimic",
    "!schedules",
    "!set",
)

ERASE_BUSIEST = "!forget {busiest} confirm"

# These are sent once, in order, after the others. They leave the archive without its busiest user.
CHANGES = (
    "!quiz 1",
    "!quiz reveal",
    "!mimic off",
    "!mimic on",
    "!block {topic}",
    "!unblock {topic}",
    "!set consent opt-out",
    "!learn #{small_channel}",
    "!learn all",
    "!share #{small_channel}",
    "!share #{small_channel} confirm",
    "!unshare #{small_channel}",
    "!schedule every 6h #{big_channel}",
    "!unschedule 1",
    "!schedule weekdays 17:30 #{big_channel} mimic random",
    "!unschedule all",
    "!chatter 2%",
    "!chatter 0%",
    "!quiet 8h",
    "!pause #{small_channel}",
    "!unlearn #{small_channel}",
    "!unlearn #{small_channel} confirm",
    "!forget me",
    "!forget me confirm",
    "!optin",
    "!forget {busiest}",
    ERASE_BUSIEST,
)
