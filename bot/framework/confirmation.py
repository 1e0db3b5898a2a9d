"""Asks before something that cannot be undone."""

from bot.framework.reply import Button, Reply, Visibility
from bot.framework.request import Request


def split_confirm(text: str) -> tuple[str, bool]:
    rest, _, last = text.rpartition(" ")
    return (rest, True) if last.lower().rstrip(".!") == "confirm" else (text, False)


def confirmation(request: Request, question: str, command: str, verb: str) -> Reply:
    how = f"press {verb}, or repeat" if request.scene.has_buttons else "repeat"
    return Reply(
        f"{question} To go ahead, {how} the command with `confirm` at the end.",
        visibility=Visibility.DISCREET,
        buttons=(Button(verb, f"{command} confirm", asker_only=True),),
    )
