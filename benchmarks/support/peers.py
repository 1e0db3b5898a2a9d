"""markovify and cobe, each used the way a bot would use it."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import markovify
from cobe.brain import Brain

from benchmarks.support import memory
from benchmarks.support.corpus import Message
from benchmarks.support.subjects import Request

SENTENCES_PER_PARAGRAPH = 3
_QUERIES = {
    "user": "SELECT content FROM messages WHERE author = ?",
    "topic": "SELECT content FROM search WHERE search MATCH '\"' || ? || '\"'",
}


def index_for_markovify(messages: Iterable[Message], path: Path) -> None:
    """Store the messages in SQLite, indexed by author and by word."""
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE messages (author TEXT, content TEXT)")
        database.executemany("INSERT INTO messages VALUES (?, ?)", ((m.author, m.content) for m in messages))
        database.executescript("""
            CREATE INDEX by_author ON messages (author, content);
            CREATE VIRTUAL TABLE search USING fts5(
                content, content=messages, tokenize='unicode61 remove_diacritics 0');
            INSERT INTO search (search) VALUES ('rebuild');
        """)


class Markovify:
    """The usual bot at its fastest: an indexed query, a new model, and up to 30 tries."""

    def __init__(self, index: Path) -> None:
        self._database = sqlite3.connect(index)

    def reply(self, request: Request) -> str | None:
        """Return the reply to a request, or None if there is none."""
        rows = self._database.execute(_QUERIES[request.kind], [request.subject])
        text = "\n".join(content for (content,) in rows)
        if not text.strip():
            return None
        model = markovify.NewlineText(text, well_formed=False)
        count = request.paragraphs * SENTENCES_PER_PARAGRAPH or 1
        return " ".join(filter(None, (model.make_sentence(tries=30) for _ in range(count)))) or None


def measure_markovify_memory(index: Path, warm_up: Request, request: Request) -> int:
    """Return the peak memory that a request adds to this process, which should be a new one."""
    peer = Markovify(index)
    peer.reply(warm_up)
    return memory.measure_added(lambda: peer.reply(request), os.getpid())


def teach_cobe(messages: Iterable[Message], path: Path) -> None:
    """Build a cobe brain from the messages."""
    brain = Brain(str(path))
    brain.start_batch_learning()
    for message in messages:
        brain.learn(message.content)
    brain.stop_batch_learning()
    brain.graph.close()


class Cobe:
    """cobe with its defaults: it searches for half a second, and has no notion of users."""

    def __init__(self, brain: Path) -> None:
        self._brain = Brain(str(brain))

    def reply(self, request: Request) -> str | None:
        """Return the reply to a request, or None if there is none."""
        return self._brain.reply(request.subject)
