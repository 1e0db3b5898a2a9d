"""The guesses of finished quiz rounds, and the scores that they add up to."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import msgspec

from bot.archive.db.connection import Db, fetch_column, insert_many, to_sql_list
from bot.archive.tables import consents, meta
from bot.archive.tables.people import PersonKey


class Guess(NamedTuple):
    """One player's guess in one round."""

    person: PersonKey
    channel_id: int
    guessed_at: int
    correct: bool


class Score(NamedTuple):
    """What one player's guesses add up to."""

    points: int
    guesses: int
    streak: int  # right guesses since their last wrong one
    best_streak: int


def add(db: Db, guesses: Collection[Guess]) -> None:
    """Store guesses, except of those who are not being logged or have been erased since."""
    known, opt_in = consents.get_consents(db, (guess.person for guess in guesses)), meta.get_settings(db).opt_in

    def is_allowed(guess: Guess) -> bool:
        consent = known.get(guess.person, consents.Consent())
        return consent.allows_use(opt_in) and guess.guessed_at > (consent.erased_at or 0)

    insert_many(db, "INSERT INTO quiz_guesses", [*filter(is_allowed, guesses)])


def list_channels(db: Db) -> list[int]:
    return fetch_column(db, "SELECT DISTINCT channel_id AS value FROM quiz_guesses")


def list_own(db: Db, key: PersonKey) -> list[Guess]:
    found = db.execute("SELECT * FROM quiz_guesses WHERE person = ? ORDER BY guessed_at", (key,))
    return [Guess(key, channel_id, guessed_at, bool(correct)) for _, channel_id, guessed_at, correct in found]


def to_line(guess: Guess) -> bytes:
    """Write a guess as a line of JSON, for its player's copy of their data."""
    moment = datetime.fromtimestamp(guess.guessed_at / 1000, UTC)
    fields = {"timestamp": moment, "channel_id": str(guess.channel_id), "correct": guess.correct}
    return msgspec.json.encode(fields) + b"\n"


def read_scores(db: Db, channel_ids: Iterable[int], keys: Iterable[PersonKey] | None = None) -> dict[PersonKey, Score]:
    """Score the guesses made in these channels, for each player or only for these."""
    only = "" if keys is None else f"AND person IN {to_sql_list(keys)}"
    found = db.execute(
        f"""SELECT person, correct FROM quiz_guesses WHERE channel_id IN {to_sql_list(channel_ids)} {only}
        ORDER BY person, guessed_at"""
    )
    return {key: add_up(correct for _, correct in own) for key, own in groupby(found, itemgetter(0))}


def add_up(outcomes: Iterable[bool]) -> Score:
    """Score one player's guesses, oldest first."""
    points = guesses = streak = best_streak = 0
    for correct in outcomes:
        points, guesses, streak = points + correct, guesses + 1, streak + 1 if correct else 0
        best_streak = max(best_streak, streak)
    return Score(points, guesses, streak, best_streak)


def remove_refused(db: Db) -> int:
    """Delete the guesses that an opt-out or an erasure covers, and count them."""
    return db.execute(
        """DELETE FROM quiz_guesses WHERE rowid IN (
            SELECT g.rowid FROM consents CROSS JOIN quiz_guesses g USING (person)
            WHERE opted_in = 0 OR guessed_at <= erased_at)"""
    ).rowcount


def remove_up_to(db: Db, moment_ms: float) -> None:
    db.execute("DELETE FROM quiz_guesses WHERE guessed_at <= ?", (moment_ms,))
