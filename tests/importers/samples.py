"""Small model-written exports, and shorthand for reading them."""

import json
from datetime import UTC, datetime
from pathlib import Path

from bot.importers import Reading, ReadOptions

CASES = Path(__file__).parent / "cases"


def at(*parts):
    return round(datetime(*parts, tzinfo=UTC).timestamp() * 1000)


def said(messages):
    return [(message.author, message.content) for message in messages]


def read_all(*paths, **options):
    reading = Reading(paths, ReadOptions(**options))
    return list(reading), reading


def exporter_json(*changes, **channel):
    entry = {
        "id": "900000000000000001",
        "type": "Default",
        "timestamp": "2023-01-06T16:26:58.0310000+02:00",
        "content": "the café is open",
        "author": {"id": "700000000000000001", "name": "ann", "nickname": "Ann", "isBot": False},
    }
    return {
        "guild": {"id": "1", "name": "Guild"},
        "channel": {"id": "800000000000000001", "type": "GuildTextChat", "name": "general", **channel},
        "messages": [entry | change for change in changes],
    }


_TEXT = "the café is open"
_TELEGRAM = {"id": 1, "type": "message", "date": "2024-01-15T10:30:00", "from": "Ann", "text": _TEXT}
_JSON = {
    "JSON Lines": {
        "id": "1",
        "channel": "c",
        "author": "Ann",
        "timestamp": "2024-01-15T10:30Z",
        "content": _TEXT,
    },
    "DiscordChatExporter JSON": exporter_json({}),
    "Discord data package": [{"ID": 1, "Timestamp": "2024-01-15 10:30:00", "Contents": _TEXT}],
    "Telegram": {"name": "Chat", "type": "personal_chat", "id": 5, "messages": [_TELEGRAM]},
    "Slack": [{"type": "message", "user": "U1", "text": _TEXT, "ts": "1452845865.000008"}],
    "JSON array": [{"author": "Ann", "content": _TEXT}],
    "Messenger or Instagram": {"messages": [{"senderName": "Ann", "timestamp": 1710446409000, "text": _TEXT}]},
    "Element": {
        "room_name": "Pond",
        "messages": [{"type": "m.room.message", "sender": "@ann:a", "content": {"msgtype": "m.text", "body": _TEXT}}],
    },
    "markov-discord": [{"message": _TEXT}],
}
ONE_OF_EACH = {name: json.dumps(value, ensure_ascii=False) + "\n" for name, value in _JSON.items()} | {
    "DiscordChatExporter CSV": f'AuthorID,Author,Date,Content\n7,ann#0001,04-Jan-19 04:03 PM,"{_TEXT}"\n',
    "CSV": f"author,text\nAnn,{_TEXT}\n",
    "WhatsApp": f"18/03/2022, 14:56 - Ann: {_TEXT}\n",
    "IRC log": f"[14:56] <ann> {_TEXT}\n",
    "Twitch log": f"[2024-03-14 20:00:09 UTC] Zoë_é: {_TEXT}\n",
    "LINE": f"2024/03/14 Thu\n20:00\tRenée Noël\t{_TEXT}\n",
    "text document": f"{_TEXT}\n",
    "Markdown document": f"# Title\n\n{_TEXT}\n",
    "HTML document": f"<!doctype html><p>{_TEXT}</p>\n",
}
