"""Asks before something that cannot be undone."""

from msgspec.structs import replace

from bot.framework.reply import Button, Reply, Visibility
from bot.framework.request import Request


def ask_to_confirm(request: Request, question: str, verb: str, **values: str) -> Reply:
    """Ask, with a button that gives the same command confirmed. `values` replace the command's own."""
    how = f"press {verb}, or repeat" if request.context.on_discord else "repeat"
    confirmed = replace(request.invocation, values=request.invocation.values | values, confirmed=True)
    return Reply(
        f"{question} To go ahead, {how} the command with `confirm` at the end.",
        visibility=Visibility.DISCREET,
        buttons=(Button(verb, confirmed, asker_only=True),),
    )
