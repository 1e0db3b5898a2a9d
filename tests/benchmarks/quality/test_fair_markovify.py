import random

import pytest

from benchmarks.support.corpus import make_messages
from benchmarks.support.subjects import Request

fair_markovify = pytest.importorskip("benchmarks.quality.fair_markovify", reason="`make bench` installs markovify")

# Model-written.
LINES = [
    ("ada", "one old grey cat sat on the roof all night long"),
    ("ada", "a goat once danced on the stove for my cat"),
]


def test_it_tries_until_a_new_sentence_has_the_topic():
    random.seed(1)
    peer = fair_markovify.FairMarkovify(list(make_messages(LINES)))
    assert {peer.reply(Request("topic", "cat")) for _ in range(10)} == {"one old grey cat sat on the stove for my cat"}
    assert peer.reply(Request("user", "ada"), lambda text: "cat" not in text).startswith(
        "a goat once danced on the roof"
    )
    assert peer.reply(Request("topic", "goat")) is None
    assert peer.reply(Request("user", "nobody")) is None
