"""What the bot remembers about a server between commands. It holds no stored message's text."""

from collections import Counter, deque

from cachetools import LRUCache

from bot.framework.arguments.parsing import Invocation
from bot.framework.quiz_round import Rounds
from bot.remix.result import Stretch


class Memory:
    """One server's recent posts, running quizzes and requests in flight."""

    def __init__(self) -> None:
        self.last_trace: LRUCache[int, tuple[Stretch, ...]] = LRUCache(200)  # by channel
        self.last_remix: LRUCache[int, Invocation] = LRUCache(200)  # by channel, for `!again`
        self.quizzes = Rounds()
        self.drawn_lately: deque[int] = deque(maxlen=6)  # hashes of the latest random subjects
        self.in_flight: Counter[int | None] = Counter()  # by person, or under None for the server as a whole
