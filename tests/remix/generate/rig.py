"""A generator over some texts, with no archive."""

import numpy as np

from bot.records import Message
from bot.remix.compose import compose
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import pack_messages
from bot.remix.spec import RemixSpec
from bot.text.blocking.blocklist import Blocklist


class History:
    """Its codes are read at once, and its messages only when they are asked for."""

    def __init__(self, *texts):
        self.messages = {row: Message(channel="", author="ada", content=text) for row, text in enumerate(texts, 1)}
        self.packed = pack_messages(self.messages)
        self.fetches = 0

    def fetch(self, rows):
        self.fetches += 1
        return {row: self.messages[row] for row in rows if row in self.messages}

    def remix(self, seed=0, **options):
        spec, rng = RemixSpec(**options), np.random.default_rng(seed)
        return compose(
            SentenceGenerator(ChainSet([self.packed], self.fetch), spec, Blocklist(()), rng), spec, None, rng
        )

    def texts(self, times=20, **options):
        return [self.remix(seed, **options).text for seed in range(times)]
